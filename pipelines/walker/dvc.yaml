# The walker's training. To use the result, point `walker.weights` in params.yaml at it.
vars:
  - stage: env PATH="$(printenv ROMNAV_VENV || echo .venv)/bin:$PATH" python -m romnav stage  # active or not

stages:
  train_walker:
    desc: Train the walker from scratch
    wdir: ${root}
    cmd: ${stage} train_walker --profile ${profile}
    params:
      - params.yaml: [train_walker, device, physics, workers]
      - configs/${profile}.yaml: [train_walker, device, physics, workers]
    deps: [
      romnav/core, romnav/learn/checkpoint.py, romnav/learn/curves.py, romnav/learn/hosted.py, romnav/learn/loop.py,
      romnav/learn/optimiser.py, romnav/learn/settings.py, romnav/learn/team.py, romnav/learn/tempered.py,
      romnav/learn/weights.py, romnav/locomotion/courses.py, romnav/locomotion/curriculum.py,
      romnav/locomotion/env.py, romnav/locomotion/legs.py, romnav/locomotion/pilot.py, romnav/locomotion/rewards.py,
      romnav/locomotion/tracking.py, romnav/locomotion/train.py, romnav/locomotion/training_settings.py,
      romnav/locomotion/walker.py, romnav/observe/correction.py, romnav/observe/foothold.py, romnav/observe/gait.py,
      romnav/robot, romnav/robot/isaac, romnav/stages/stage.py, romnav/stages/train_walker.py,
      romnav/world/flights.py, romnav/world/geometry.py, romnav/world/shapes.py, romnav/world/solids.py,
    ]
    outs:
      - data/${profile}/train_walker/walker.safetensors
      - data/${profile}/train_walker/record.json: {cache: false}
    metrics:
      - data/${profile}/train_walker/metrics.json: {cache: false}
    plots:
      - data/${profile}/train_walker/curves.csv: {x: samples, y: level/up, cache: false}
