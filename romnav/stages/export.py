"""Write the trained policies as a bundle for a robot."""

import shutil

from romnav.export.writer import write_bundle
from romnav.stages.stage import Metrics, Stage


def run(stage: Stage) -> Metrics:
    shutil.rmtree(stage.out)
    names = "kickstart/policy", "walker/walker", "students/student"
    policy, walker, student = (stage.data / f"{name}.safetensors" for name in names)
    return write_bundle(stage.out, policy, walker, student)
