from pathlib import Path

import numpy as np
import pytest
import torch
from rsl_rl.models import MLPModel
from tensordict import TensorDict

from romnav.learn.aimed import AimedPPO
from romnav.learn.checkpoint import Checkpoint
from romnav.learn.loop import ppo_arguments, train
from romnav.learn.settings import PpoSettings
from romnav.semantic import teach as teaching
from romnav.semantic.distil import distil, pupil_of
from romnav.stages.params import load_params


class Archery:
    """Cycles of two ticks, with no reward. The first tick's first action moves the arrow, which starts 1 off."""

    num_actions, curriculum, tick = 2, np.zeros(1), 0

    def get_observations(self):
        return TensorDict({"phase": torch.full((256, 1), float(self.tick))}, [256])

    def step(self, actions):
        phase, self.tick = self.tick, 1 - self.tick
        self.error = self.error if phase else 1 + actions[:, :1]
        extras = {
            "phase": torch.full((256,), phase),
            "lands": torch.full((256,), phase == 1),
            "errors": self.error * phase,
        }
        return self.get_observations(), torch.zeros(256), torch.zeros(256, dtype=bool), extras | {"log": {}}


@pytest.mark.parametrize(("weight", "left"), [(10.0, 0), (0.0, 1)])
def test_the_aimed_gradient_removes_an_error_that_no_reward_mentions(tmp_path, weight, left):
    torch.manual_seed(0)
    env, groups = Archery(), {"actor": ["phase"], "critic": ["phase"]}
    settings = PpoSettings(
        iterations=30, robots=256, steps=8, epochs=2, batches=2, learning_rate=1e-3, discount=0.9, entropy=0
    )
    seen = env.get_observations()
    actor = MLPModel(
        seen, groups, "actor", 2, [8], distribution_cfg={"class_name": "GaussianDistribution", "init_std": 0.5}
    )
    actor.mlp[-1].weight.data[:] = actor.mlp[-1].bias.data[:] = 0
    critic = MLPModel(seen, groups, "critic", 1, [8])
    ppo = AimedPPO(actor, critic, phases=2, weights=[weight], **ppo_arguments(env, settings))
    train(
        ppo, env, settings, lambda done: None, Checkpoint(tmp_path, Path(teaching.__file__), [], []), lambda row: None
    )
    assert 1 + actor(seen)[0, 0].item() == pytest.approx(left, abs=0.3)


def test_a_teacher_and_a_student_resume_from_their_checkpoints(root, walker, tmp_path):
    params = load_params("smoke", root)

    def teach(checkpoint):
        teacher = teaching.from_walker(walker, 0)
        return teaching.teach(teacher, params.corridors, params.semantic_teacher, checkpoint, lambda row: None)

    def learn(checkpoint):
        teacher = teaching.from_walker(walker, 0).eval()
        student = pupil_of(teacher, params.students.senses, 0)
        return distil(student, teacher, params.corridors, params.students, checkpoint, lambda row: None)

    for run in (teach, learn):
        first, again = (run(Checkpoint(tmp_path / run.__name__, Path(teaching.__file__), [], [])) for _ in range(2))
        assert again[0] == first[0] and len(again) == 2  # its timings too, so it was not run again
