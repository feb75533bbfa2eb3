# The DAG, for every profile: pipelines/<profile>/dvc.yaml links here, and its params.yaml sets `profile` and `root`.
# A stage's `deps` list exactly the code that it imports; tests/test_dag.py says when a list is out of date.
vars:
  - stage: env PATH="$(printenv ROMNAV_VENV || echo .venv)/bin:$PATH" python -m romnav stage  # active or not

stages:
  tiles:
    desc: Generate training tiles and the benchmark
    wdir: ${root}
    cmd: ${stage} tiles --profile ${profile}
    params:
      - params.yaml: [tiles, benchmark]
      - configs/${profile}.yaml: [tiles, benchmark]
    deps: [
      configs/scenes,
      romnav/core, romnav/evaluate/benchmark.py, romnav/evaluate/settings.py, romnav/navigation/body.py,
      romnav/observe/state.py, romnav/observe/trail.py, romnav/report/floor_plan.py, romnav/report/scenery.py,
      romnav/report/tile_picture.py, romnav/robot/g1.py, romnav/robot/settings.py, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/fan.py, romnav/sensors/rays.py, romnav/stages/stage.py,
      romnav/stages/tiles.py, romnav/world/flights.py, romnav/world/footing.py, romnav/world/geometry.py,
      romnav/world/graph.py, romnav/world/importing/classify.py, romnav/world/importing/columns.py,
      romnav/world/importing/convert.py, romnav/world/importing/facets.py, romnav/world/importing/mjcf.py,
      romnav/world/importing/rectangles.py, romnav/world/importing/surfaces.py, romnav/world/importing/trim.py,
      romnav/world/load.py, romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py,
      romnav/world/store.py, romnav/world/tiles, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/tiles/train
      - data/${profile}/tiles/benchmark
      - data/${profile}/tiles/record.json: {cache: false}
    metrics:
      - data/${profile}/tiles/metrics.json: {cache: false}
    plots:
      - data/${profile}/tiles/outdoor.png: {cache: false}
      - data/${profile}/tiles/room.png: {cache: false}
      - data/${profile}/tiles/building.png: {cache: false}
      - data/${profile}/tiles/office.png: {cache: false}
      - data/${profile}/tiles/tower.png: {cache: false}
      - data/${profile}/tiles/wing.png: {cache: false}

  walker:
    desc: Take in the walker and test it on stairs
    wdir: ${root}
    cmd: ${stage} walker --profile ${profile}
    params:
      - params.yaml: [walker, physics]
      - configs/${profile}.yaml: [walker, physics]
    deps: [
      "${walker.weights}",
      romnav/core, romnav/evaluate/walker.py, romnav/learn/weights.py, romnav/locomotion/courses.py,
      romnav/locomotion/crossing.py, romnav/locomotion/legs.py, romnav/locomotion/pilot.py,
      romnav/locomotion/settings.py, romnav/locomotion/tracking.py, romnav/locomotion/walker.py,
      romnav/observe/correction.py, romnav/observe/foothold.py, romnav/observe/gait.py, romnav/robot,
      romnav/robot/isaac, romnav/stages/stage.py, romnav/stages/walker.py, romnav/world/flights.py,
      romnav/world/geometry.py, romnav/world/shapes.py, romnav/world/solids.py,
    ]
    outs:
      - data/${profile}/walker/walker.safetensors
      - data/${profile}/walker/record.json: {cache: false}
    metrics:
      - data/${profile}/walker/metrics.json: {cache: false}
    plots:
      - data/${profile}/walker/by_rise.csv: {x: rise, y: down, cache: false}

  gaits:
    desc: Record mid-stride states on stairs and ramps
    wdir: ${root}
    cmd: ${stage} gaits --profile ${profile}
    params:
      - params.yaml: [gaits, physics]
      - configs/${profile}.yaml: [gaits, physics]
    deps: [
      "data/${profile}/walker/walker.safetensors",
      romnav/core, romnav/learn/weights.py, romnav/locomotion/courses.py, romnav/locomotion/crossing.py,
      romnav/locomotion/gaits.py, romnav/locomotion/legs.py, romnav/locomotion/pilot.py,
      romnav/locomotion/settings.py, romnav/locomotion/walker.py, romnav/observe/correction.py,
      romnav/observe/foothold.py, romnav/observe/gait.py, romnav/robot, romnav/robot/isaac, romnav/stages/gaits.py,
      romnav/stages/stage.py, romnav/world/flights.py, romnav/world/geometry.py, romnav/world/shapes.py,
      romnav/world/solids.py,
    ]
    outs:
      - data/${profile}/gaits/gaits.parquet
      - data/${profile}/gaits/record.json: {cache: false}
    metrics:
      - data/${profile}/gaits/metrics.json: {cache: false}
    plots:
      - data/${profile}/gaits/cycle.csv: {x: tick, y: left_knee, cache: false}

  scans:
    desc: Scan the tiles with the LiDAR and the depth camera
    wdir: ${root}
    cmd: ${stage} scans --profile ${profile}
    params:
      - params.yaml: [sensors, scans]
      - configs/${profile}.yaml: [sensors, scans]
    deps: [
      "data/${profile}/tiles/train",
      romnav/core, romnav/learn/settings.py, romnav/observe/images.py, romnav/perception/scans.py,
      romnav/perception/settings.py, romnav/perception/ways.py, romnav/robot/g1.py, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/fan.py, romnav/sensors/rays.py, romnav/sensors/rig.py,
      romnav/sensors/settings.py, romnav/stages/scans.py, romnav/stages/stage.py, romnav/world/atlas.py,
      romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py, romnav/world/scene.py,
      romnav/world/shapes.py, romnav/world/solids.py, romnav/world/store.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/scans/lidar
      - data/${profile}/scans/depth
      - data/${profile}/scans/record.json: {cache: false}
    metrics:
      - data/${profile}/scans/metrics.json: {cache: false}
    plots:
      - data/${profile}/scans/classes.csv: {x: lidar, y: class, template: bar_horizontal, cache: false}

  encoders:
    desc: Pretrain a denoising VAE for each sensor
    wdir: ${root}
    cmd: ${stage} encoders --profile ${profile}
    params:
      - params.yaml: [sensors, encoders, device, workers]
      - configs/${profile}.yaml: [sensors, encoders, device, workers]
    deps: [
      "data/${profile}/scans/lidar", "data/${profile}/scans/depth",
      romnav/core, romnav/learn/checkpoint.py, romnav/learn/curves.py, romnav/learn/optimiser.py,
      romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/team.py, romnav/learn/weights.py,
      romnav/observe/images.py, romnav/perception, romnav/robot/g1.py, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/fan.py, romnav/sensors/rays.py, romnav/sensors/rig.py,
      romnav/sensors/settings.py, romnav/stages/encoders.py, romnav/stages/stage.py, romnav/world/atlas.py,
      romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py, romnav/world/scene.py,
      romnav/world/shapes.py, romnav/world/solids.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/encoders/lidar.safetensors
      - data/${profile}/encoders/depth.safetensors
      - data/${profile}/encoders/lidar-examples.parquet
      - data/${profile}/encoders/depth-examples.parquet
      - data/${profile}/encoders/record.json: {cache: false}
    metrics:
      - data/${profile}/encoders/metrics.json: {cache: false}
    plots:
      - data/${profile}/encoders/lidar.csv: {x: iteration, y: loss/class, cache: false}
      - data/${profile}/encoders/depth.csv: {x: iteration, y: loss/class, cache: false}

  rom:
    desc: Train the navigation policy on the reduced-order model
    wdir: ${root}
    cmd: ${stage} rom --profile ${profile}
    params:
      - params.yaml: [task, rom, device, workers]
      - configs/${profile}.yaml: [task, rom, device, workers]
    deps: [
      "data/${profile}/tiles/train", "data/${profile}/encoders/lidar.safetensors",
      "data/${profile}/encoders/depth.safetensors",
      romnav/core, romnav/learn/checkpoint.py, romnav/learn/curves.py, romnav/learn/guided.py,
      romnav/learn/loop.py, romnav/learn/optimiser.py, romnav/learn/precision.py, romnav/learn/settings.py,
      romnav/learn/team.py, romnav/learn/weights.py, romnav/navigation/actor.py, romnav/navigation/body.py,
      romnav/navigation/critic.py, romnav/navigation/env.py, romnav/navigation/expert.py,
      romnav/navigation/eyes.py, romnav/navigation/glance.py, romnav/navigation/imitation.py,
      romnav/navigation/policy.py, romnav/navigation/rewards.py, romnav/navigation/rom.py,
      romnav/navigation/sampler.py, romnav/navigation/settings.py, romnav/navigation/task.py,
      romnav/navigation/train_rom.py, romnav/navigation/unfreezing.py, romnav/observe/images.py,
      romnav/observe/state.py, romnav/observe/trail.py, romnav/perception/settings.py, romnav/perception/vae.py,
      romnav/perception/ways.py, romnav/robot/g1.py, romnav/robot/settings.py, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/fan.py, romnav/sensors/rays.py, romnav/sensors/rig.py,
      romnav/sensors/settings.py, romnav/stages/rom.py, romnav/stages/stage.py, romnav/world/atlas.py,
      romnav/world/fields.py, romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py,
      romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py, romnav/world/store.py,
      romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/rom/policy.safetensors
      - data/${profile}/rom/record.json: {cache: false}
    metrics:
      - data/${profile}/rom/metrics.json: {cache: false}
    plots:
      - data/${profile}/rom/curves.csv: {x: samples, y: success/all, cache: false}

  kickstart:
    desc: Train it further on the G1
    wdir: ${root}
    cmd: ${stage} kickstart --profile ${profile}
    params:
      - params.yaml: [task, kickstart, device, physics, workers]
      - configs/${profile}.yaml: [task, kickstart, device, physics, workers]
    deps: [
      "data/${profile}/tiles/train", "data/${profile}/rom/policy.safetensors",
      "data/${profile}/walker/walker.safetensors", "data/${profile}/gaits/gaits.parquet",
      romnav/core, romnav/learn/checkpoint.py, romnav/learn/curves.py, romnav/learn/guided.py, romnav/learn/loop.py,
      romnav/learn/optimiser.py, romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/team.py,
      romnav/learn/weights.py, romnav/locomotion/courses.py, romnav/locomotion/crossing.py,
      romnav/locomotion/gaits.py, romnav/locomotion/legs.py, romnav/locomotion/pilot.py,
      romnav/locomotion/settings.py, romnav/locomotion/walker.py, romnav/navigation/actor.py,
      romnav/navigation/body.py, romnav/navigation/critic.py, romnav/navigation/env.py, romnav/navigation/expert.py,
      romnav/navigation/eyes.py, romnav/navigation/glance.py, romnav/navigation/humanoid.py,
      romnav/navigation/kickstart.py, romnav/navigation/policy.py, romnav/navigation/rewards.py,
      romnav/navigation/sampler.py, romnav/navigation/settings.py, romnav/navigation/task.py,
      romnav/observe/correction.py, romnav/observe/foothold.py, romnav/observe/gait.py, romnav/observe/images.py,
      romnav/observe/state.py, romnav/observe/trail.py, romnav/perception/settings.py, romnav/perception/vae.py,
      romnav/perception/ways.py, romnav/robot, romnav/robot/isaac, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/fan.py, romnav/sensors/rays.py, romnav/sensors/rig.py,
      romnav/sensors/settings.py, romnav/stages/kickstart.py, romnav/stages/stage.py, romnav/world/atlas.py,
      romnav/world/fields.py, romnav/world/flights.py, romnav/world/footing.py, romnav/world/geometry.py,
      romnav/world/graph.py, romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py,
      romnav/world/store.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/kickstart/policy.safetensors
      - data/${profile}/kickstart/record.json: {cache: false}
    metrics:
      - data/${profile}/kickstart/metrics.json: {cache: false}
    plots:
      - data/${profile}/kickstart/curves.csv: {x: samples, y: success/all, cache: false}

  evaluate:
    desc: Run every arm through the benchmark
    wdir: ${root}
    cmd: ${stage} evaluate --profile ${profile}
    params:
      - params.yaml: [evaluate, physics]
      - configs/${profile}.yaml: [evaluate, physics]
    deps: [
      "data/${profile}/tiles/benchmark", "data/${profile}/walker/walker.safetensors",
      "data/${profile}/rom/policy.safetensors", "data/${profile}/kickstart/policy.safetensors",
      romnav/core, romnav/evaluate/benchmark.py, romnav/evaluate/footage.py, romnav/evaluate/navigation.py,
      romnav/evaluate/outcomes.py, romnav/evaluate/settings.py, romnav/evaluate/statistics.py,
      romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/weights.py, romnav/locomotion/courses.py,
      romnav/locomotion/crossing.py, romnav/locomotion/gaits.py, romnav/locomotion/legs.py,
      romnav/locomotion/pilot.py, romnav/locomotion/settings.py, romnav/locomotion/walker.py,
      romnav/navigation/actor.py, romnav/navigation/body.py, romnav/navigation/critic.py, romnav/navigation/expert.py,
      romnav/navigation/eyes.py, romnav/navigation/glance.py, romnav/navigation/humanoid.py,
      romnav/navigation/policy.py, romnav/navigation/rom.py, romnav/navigation/settings.py,
      romnav/navigation/shielded.py, romnav/navigation/task.py, romnav/observe/correction.py,
      romnav/observe/foothold.py, romnav/observe/gait.py, romnav/observe/images.py, romnav/observe/state.py,
      romnav/observe/trail.py, romnav/perception/settings.py, romnav/perception/vae.py, romnav/perception/ways.py,
      romnav/robot, romnav/robot/isaac, romnav/safety, romnav/sensors/caster.py, romnav/sensors/cuda_caster.py,
      romnav/sensors/fan.py, romnav/sensors/rays.py, romnav/sensors/rig.py, romnav/sensors/settings.py,
      romnav/stages/evaluate.py, romnav/stages/kept.py, romnav/stages/stage.py, romnav/world/atlas.py,
      romnav/world/fields.py, romnav/world/flights.py, romnav/world/footing.py, romnav/world/geometry.py,
      romnav/world/graph.py, romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py,
      romnav/world/store.py, romnav/world/tiles/building.py, romnav/world/tiles/furnishings.py,
      romnav/world/tiles/generate.py, romnav/world/tiles/outdoor.py, romnav/world/tiles/partitions.py,
      romnav/world/tiles/plan.py, romnav/world/tiles/stairwell.py, romnav/world/tiles/wing.py,
      romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/evaluate/episodes
      - data/${profile}/evaluate/footage.parquet
      - data/${profile}/evaluate/record.json: {cache: false}
    metrics:
      - data/${profile}/evaluate/metrics.json: {cache: false}
    plots:
      - data/${profile}/evaluate/success_by_time.csv: {x: seconds, y: rom_nav, cache: false}

  nav_report:
    desc: Put the table, the plots and a video on one page
    wdir: ${root}
    cmd: ${stage} nav_report --profile ${profile}
    params:
      - params.yaml: [nav_report]
      - configs/${profile}.yaml: [nav_report]
    deps: [
      "data/${profile}/tiles/benchmark", "data/${profile}/tiles/outdoor.png", "data/${profile}/tiles/room.png",
      "data/${profile}/tiles/building.png", "data/${profile}/tiles/office.png", "data/${profile}/tiles/tower.png",
      "data/${profile}/tiles/wing.png", "data/${profile}/walker/metrics.json",
      "data/${profile}/encoders/metrics.json", "data/${profile}/encoders/lidar-examples.parquet",
      "data/${profile}/encoders/depth-examples.parquet", "data/${profile}/rom/curves.csv",
      "data/${profile}/kickstart/curves.csv", "data/${profile}/evaluate/metrics.json",
      "data/${profile}/evaluate/episodes", "data/${profile}/evaluate/footage.parquet",
      romnav/core, romnav/evaluate/benchmark.py, romnav/evaluate/footage.py, romnav/evaluate/outcomes.py,
      romnav/learn/weights.py, romnav/locomotion/courses.py, romnav/locomotion/crossing.py,
      romnav/locomotion/gaits.py, romnav/locomotion/legs.py, romnav/locomotion/pilot.py,
      romnav/locomotion/settings.py, romnav/locomotion/walker.py, romnav/navigation/body.py,
      romnav/navigation/humanoid.py, romnav/observe/correction.py, romnav/observe/foothold.py, romnav/observe/gait.py,
      romnav/observe/state.py, romnav/observe/trail.py, romnav/report/film.py, romnav/report/floor_plan.py,
      romnav/report/g1_mesh.py, romnav/report/page.py, romnav/report/plots.py, romnav/report/scenery.py,
      romnav/report/settings.py, romnav/report/table.py, romnav/report/templates, romnav/report/video.py,
      romnav/robot, romnav/robot/isaac, romnav/sensors/caster.py, romnav/sensors/cuda_caster.py,
      romnav/sensors/fan.py, romnav/sensors/rays.py, romnav/stages/nav_report.py, romnav/stages/stage.py,
      romnav/world/atlas.py, romnav/world/flights.py, romnav/world/footing.py, romnav/world/geometry.py,
      romnav/world/graph.py, romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py,
      romnav/world/store.py, romnav/world/tiles/building.py, romnav/world/tiles/furnishings.py,
      romnav/world/tiles/generate.py, romnav/world/tiles/outdoor.py, romnav/world/tiles/partitions.py,
      romnav/world/tiles/plan.py, romnav/world/tiles/stairwell.py, romnav/world/tiles/wing.py,
      romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/nav_report/index.html
      - data/${profile}/nav_report/video.mp4
      - data/${profile}/nav_report/record.json: {cache: false}
    metrics:
      - data/${profile}/nav_report/metrics.json: {cache: false}
    plots:
      - data/${profile}/nav_report/routes.png: {cache: false}
      - data/${profile}/nav_report/curves.png: {cache: false}
      - data/${profile}/nav_report/encoders.png: {cache: false}
      - data/${profile}/nav_report/still.png: {cache: false}

  safety:
    desc: Measure the safety filter in three rooms and on the benchmark
    wdir: ${root}
    cmd: ${stage} safety --profile ${profile}
    params:
      - params.yaml: [evaluate, safety, physics]
      - configs/${profile}.yaml: [evaluate, safety, physics]
    deps: [
      "data/${profile}/tiles/benchmark", "data/${profile}/walker/walker.safetensors",
      "data/${profile}/kickstart/policy.safetensors", "data/${profile}/evaluate/episodes",
      romnav/core, romnav/evaluate/benchmark.py, romnav/evaluate/navigation.py, romnav/evaluate/outcomes.py,
      romnav/evaluate/rooms.py, romnav/evaluate/safety.py, romnav/evaluate/settings.py, romnav/evaluate/statistics.py,
      romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/weights.py, romnav/locomotion/courses.py,
      romnav/locomotion/crossing.py, romnav/locomotion/gaits.py, romnav/locomotion/legs.py,
      romnav/locomotion/pilot.py, romnav/locomotion/settings.py, romnav/locomotion/walker.py,
      romnav/navigation/actor.py, romnav/navigation/body.py, romnav/navigation/critic.py, romnav/navigation/expert.py,
      romnav/navigation/eyes.py, romnav/navigation/glance.py, romnav/navigation/humanoid.py,
      romnav/navigation/policy.py, romnav/navigation/settings.py, romnav/navigation/shielded.py,
      romnav/navigation/task.py, romnav/observe/correction.py, romnav/observe/foothold.py, romnav/observe/gait.py,
      romnav/observe/images.py, romnav/observe/state.py, romnav/observe/trail.py, romnav/perception/settings.py,
      romnav/perception/vae.py, romnav/perception/ways.py, romnav/report/floor_plan.py, romnav/report/rooms.py,
      romnav/report/scenery.py, romnav/report/table.py, romnav/robot, romnav/robot/isaac, romnav/safety,
      romnav/sensors/caster.py, romnav/sensors/cuda_caster.py, romnav/sensors/fan.py, romnav/sensors/rays.py,
      romnav/sensors/rig.py, romnav/sensors/settings.py, romnav/stages/kept.py, romnav/stages/safety.py,
      romnav/stages/stage.py, romnav/world/atlas.py, romnav/world/fields.py, romnav/world/flights.py,
      romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py, romnav/world/scene.py,
      romnav/world/shapes.py, romnav/world/solids.py, romnav/world/store.py, romnav/world/tiles/building.py,
      romnav/world/tiles/furnishings.py, romnav/world/tiles/generate.py, romnav/world/tiles/outdoor.py,
      romnav/world/tiles/partitions.py, romnav/world/tiles/plan.py, romnav/world/tiles/stairwell.py,
      romnav/world/tiles/wing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/safety/episodes
      - data/${profile}/safety/record.json: {cache: false}
    metrics:
      - data/${profile}/safety/metrics.json: {cache: false}
    plots:
      - data/${profile}/safety/rooms.png: {cache: false}

  robustness:
    desc: Try other buildings, long routes, wrong goals, drift and glass
    wdir: ${root}
    cmd: ${stage} robustness --profile ${profile}
    params:
      - params.yaml: [evaluate, robustness, physics]
      - configs/${profile}.yaml: [evaluate, robustness, physics]
    deps: [
      "data/${profile}/tiles/benchmark", "data/${profile}/walker/walker.safetensors",
      "data/${profile}/kickstart/policy.safetensors",
      romnav/core, romnav/evaluate/benchmark.py, romnav/evaluate/navigation.py, romnav/evaluate/outcomes.py,
      romnav/evaluate/robustness.py, romnav/evaluate/settings.py, romnav/evaluate/statistics.py,
      romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/weights.py, romnav/locomotion/courses.py,
      romnav/locomotion/crossing.py, romnav/locomotion/gaits.py, romnav/locomotion/legs.py,
      romnav/locomotion/pilot.py, romnav/locomotion/settings.py, romnav/locomotion/walker.py,
      romnav/navigation/actor.py, romnav/navigation/body.py, romnav/navigation/critic.py, romnav/navigation/expert.py,
      romnav/navigation/eyes.py, romnav/navigation/glance.py, romnav/navigation/humanoid.py,
      romnav/navigation/policy.py, romnav/navigation/settings.py, romnav/navigation/shielded.py,
      romnav/navigation/task.py, romnav/observe/correction.py, romnav/observe/foothold.py, romnav/observe/gait.py,
      romnav/observe/images.py, romnav/observe/state.py, romnav/observe/trail.py, romnav/perception/settings.py,
      romnav/perception/vae.py, romnav/perception/ways.py, romnav/robot, romnav/robot/isaac, romnav/safety,
      romnav/sensors/caster.py, romnav/sensors/cuda_caster.py, romnav/sensors/fan.py, romnav/sensors/rays.py,
      romnav/sensors/rig.py, romnav/sensors/settings.py, romnav/stages/kept.py, romnav/stages/robustness.py,
      romnav/stages/stage.py, romnav/world/atlas.py, romnav/world/fields.py, romnav/world/flights.py,
      romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py, romnav/world/scene.py,
      romnav/world/shapes.py, romnav/world/solids.py, romnav/world/store.py, romnav/world/tiles/building.py,
      romnav/world/tiles/furnishings.py, romnav/world/tiles/generate.py, romnav/world/tiles/outdoor.py,
      romnav/world/tiles/partitions.py, romnav/world/tiles/plan.py, romnav/world/tiles/stairwell.py,
      romnav/world/tiles/wing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/robustness/episodes
      - data/${profile}/robustness/record.json: {cache: false}
    metrics:
      - data/${profile}/robustness/metrics.json: {cache: false}
    plots:
      - data/${profile}/robustness/success.csv: {x: success, y: suite, template: bar_horizontal, cache: false}

  sweeps:
    desc: Run the sweeps in configs/sweeps
    wdir: ${root}
    cmd: ${stage} sweeps --profile ${profile}
    params:
      - params.yaml: [task, rom, kickstart, evaluate, sweeps, device, physics, workers]
      - configs/${profile}.yaml: [task, rom, kickstart, evaluate, sweeps, device, physics, workers]
    deps: [
      "data/${profile}/tiles/train", "data/${profile}/tiles/benchmark", "data/${profile}/encoders/lidar.safetensors",
      "data/${profile}/encoders/depth.safetensors", "data/${profile}/walker/walker.safetensors",
      "data/${profile}/gaits/gaits.parquet", configs/sweeps,
      romnav/core, romnav/evaluate/benchmark.py, romnav/evaluate/navigation.py, romnav/evaluate/outcomes.py,
      romnav/evaluate/settings.py, romnav/evaluate/statistics.py, romnav/learn/checkpoint.py, romnav/learn/curves.py,
      romnav/learn/guided.py, romnav/learn/loop.py, romnav/learn/optimiser.py, romnav/learn/precision.py,
      romnav/learn/settings.py, romnav/learn/team.py, romnav/learn/weights.py, romnav/locomotion/courses.py,
      romnav/locomotion/crossing.py, romnav/locomotion/gaits.py, romnav/locomotion/legs.py,
      romnav/locomotion/pilot.py, romnav/locomotion/settings.py, romnav/locomotion/walker.py,
      romnav/navigation/actor.py, romnav/navigation/body.py, romnav/navigation/critic.py, romnav/navigation/env.py,
      romnav/navigation/expert.py, romnav/navigation/eyes.py, romnav/navigation/glance.py,
      romnav/navigation/humanoid.py, romnav/navigation/imitation.py, romnav/navigation/kickstart.py,
      romnav/navigation/policy.py, romnav/navigation/rewards.py, romnav/navigation/rom.py,
      romnav/navigation/sampler.py, romnav/navigation/settings.py, romnav/navigation/shielded.py,
      romnav/navigation/task.py, romnav/navigation/train_rom.py, romnav/navigation/unfreezing.py,
      romnav/observe/correction.py, romnav/observe/foothold.py, romnav/observe/gait.py, romnav/observe/images.py,
      romnav/observe/state.py, romnav/observe/trail.py, romnav/perception/settings.py, romnav/perception/vae.py,
      romnav/perception/ways.py, romnav/robot, romnav/robot/isaac, romnav/runs/courier.py, romnav/runs/outbox.py,
      romnav/runs/record.py, romnav/runs/tracking.py, romnav/safety, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/fan.py, romnav/sensors/rays.py, romnav/sensors/rig.py,
      romnav/sensors/settings.py, romnav/stages/stage.py, romnav/stages/sweeps.py, romnav/sweeps/chain.py,
      romnav/sweeps/conduct.py, romnav/sweeps/definition.py, romnav/sweeps/navigation.py, romnav/sweeps/summary.py,
      romnav/world/atlas.py, romnav/world/fields.py, romnav/world/flights.py, romnav/world/footing.py,
      romnav/world/geometry.py, romnav/world/graph.py, romnav/world/scene.py, romnav/world/shapes.py,
      romnav/world/solids.py, romnav/world/store.py, romnav/world/tiles/building.py,
      romnav/world/tiles/furnishings.py, romnav/world/tiles/generate.py, romnav/world/tiles/outdoor.py,
      romnav/world/tiles/partitions.py, romnav/world/tiles/plan.py, romnav/world/tiles/stairwell.py,
      romnav/world/tiles/wing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/sweeps/record.json: {cache: false}
    metrics:
      - data/${profile}/sweeps/metrics.json: {cache: false}
    plots:
      - data/${profile}/sweeps/curves.csv: {x: samples, y: success/all, template: scatter, cache: false}

  ame:
    desc: Teach the walker four terrains, with attention over an elevation map
    wdir: ${root}
    cmd: ${stage} ame --profile ${profile}
    params:
      - params.yaml: [corridors, ame, device, physics, workers]
      - configs/${profile}.yaml: [corridors, ame, device, physics, workers]
    deps: [
      "data/${profile}/walker/walker.safetensors",
      romnav/core, romnav/evaluate/walker.py, romnav/learn/aimed.py, romnav/learn/checkpoint.py,
      romnav/learn/curves.py, romnav/learn/hosted.py, romnav/learn/loop.py, romnav/learn/optimiser.py,
      romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/team.py, romnav/learn/tempered.py,
      romnav/learn/weights.py, romnav/locomotion/courses.py, romnav/locomotion/crossing.py,
      romnav/locomotion/curriculum.py, romnav/locomotion/env.py, romnav/locomotion/legs.py,
      romnav/locomotion/pilot.py, romnav/locomotion/rewards.py, romnav/locomotion/tracking.py,
      romnav/locomotion/training_settings.py, romnav/locomotion/walker.py, romnav/observe/correction.py,
      romnav/observe/foothold.py, romnav/observe/footsteps.py, romnav/observe/gait.py, romnav/observe/mind.py,
      romnav/observe/odometry.py, romnav/observe/steppability.py, romnav/observe/survey.py, romnav/observe/terrain.py,
      romnav/robot, romnav/robot/isaac, romnav/semantic/env.py, romnav/semantic/legs.py, romnav/semantic/network.py,
      romnav/semantic/perturbations.py, romnav/semantic/policy.py, romnav/semantic/proprioception.py,
      romnav/semantic/rewards.py, romnav/semantic/settings.py, romnav/semantic/teach.py, romnav/semantic/truth.py,
      romnav/stages/ame.py, romnav/stages/stage.py, romnav/stages/teaching.py, romnav/world/corridors.py,
      romnav/world/flights.py, romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py,
      romnav/world/hazards.py, romnav/world/passage.py, romnav/world/routes.py, romnav/world/scene.py,
      romnav/world/shapes.py, romnav/world/solids.py, romnav/world/strewing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/ame/teacher.safetensors
      - data/${profile}/ame/record.json: {cache: false}
    metrics:
      - data/${profile}/ame/metrics.json: {cache: false}
    plots:
      - data/${profile}/ame/curves.csv: {x: samples, y: success/all, cache: false}

  semantic_teacher:
    desc: Add the semantic branch, and the hazards
    wdir: ${root}
    cmd: ${stage} semantic_teacher --profile ${profile}
    params:
      - params.yaml: [corridors, semantic_teacher, device, physics, workers]
      - configs/${profile}.yaml: [corridors, semantic_teacher, device, physics, workers]
    deps: [
      "data/${profile}/ame/teacher.safetensors", "romnav/policies/semantic_teacher.safetensors",
      romnav/core, romnav/evaluate/walker.py, romnav/learn/aimed.py, romnav/learn/checkpoint.py,
      romnav/learn/curves.py, romnav/learn/hosted.py, romnav/learn/loop.py, romnav/learn/optimiser.py,
      romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/team.py, romnav/learn/tempered.py,
      romnav/learn/weights.py, romnav/locomotion/courses.py, romnav/locomotion/crossing.py,
      romnav/locomotion/curriculum.py, romnav/locomotion/env.py, romnav/locomotion/legs.py,
      romnav/locomotion/pilot.py, romnav/locomotion/rewards.py, romnav/locomotion/tracking.py,
      romnav/locomotion/training_settings.py, romnav/locomotion/walker.py, romnav/observe/correction.py,
      romnav/observe/foothold.py, romnav/observe/footsteps.py, romnav/observe/gait.py, romnav/observe/mind.py,
      romnav/observe/odometry.py, romnav/observe/steppability.py, romnav/observe/survey.py, romnav/observe/terrain.py,
      romnav/robot, romnav/robot/isaac, romnav/semantic/env.py, romnav/semantic/legs.py, romnav/semantic/network.py,
      romnav/semantic/perturbations.py, romnav/semantic/policy.py, romnav/semantic/proprioception.py,
      romnav/semantic/rewards.py, romnav/semantic/settings.py, romnav/semantic/teach.py, romnav/semantic/truth.py,
      romnav/stages/semantic_teacher.py, romnav/stages/stage.py, romnav/stages/teaching.py, romnav/world/corridors.py,
      romnav/world/flights.py, romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py,
      romnav/world/hazards.py, romnav/world/passage.py, romnav/world/routes.py, romnav/world/scene.py,
      romnav/world/shapes.py, romnav/world/solids.py, romnav/world/strewing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/semantic_teacher/teacher.safetensors
      - data/${profile}/semantic_teacher/record.json: {cache: false}
    metrics:
      - data/${profile}/semantic_teacher/metrics.json: {cache: false}
    plots:
      - data/${profile}/semantic_teacher/curves.csv: {x: samples, y: success/all, cache: false}

  robust_teacher:
    desc: Train on under growing perturbations
    wdir: ${root}
    cmd: ${stage} robust_teacher --profile ${profile}
    params:
      - params.yaml: [corridors, robust_teacher, device, physics, workers]
      - configs/${profile}.yaml: [corridors, robust_teacher, device, physics, workers]
    deps: [
      "data/${profile}/semantic_teacher/teacher.safetensors",
      romnav/core, romnav/evaluate/walker.py, romnav/learn/aimed.py, romnav/learn/checkpoint.py,
      romnav/learn/curves.py, romnav/learn/hosted.py, romnav/learn/loop.py, romnav/learn/optimiser.py,
      romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/team.py, romnav/learn/tempered.py,
      romnav/learn/weights.py, romnav/locomotion/courses.py, romnav/locomotion/crossing.py,
      romnav/locomotion/curriculum.py, romnav/locomotion/env.py, romnav/locomotion/legs.py,
      romnav/locomotion/pilot.py, romnav/locomotion/rewards.py, romnav/locomotion/tracking.py,
      romnav/locomotion/training_settings.py, romnav/locomotion/walker.py, romnav/observe/correction.py,
      romnav/observe/foothold.py, romnav/observe/footsteps.py, romnav/observe/gait.py, romnav/observe/mind.py,
      romnav/observe/odometry.py, romnav/observe/steppability.py, romnav/observe/survey.py, romnav/observe/terrain.py,
      romnav/robot, romnav/robot/isaac, romnav/semantic/env.py, romnav/semantic/legs.py, romnav/semantic/network.py,
      romnav/semantic/perturbations.py, romnav/semantic/policy.py, romnav/semantic/proprioception.py,
      romnav/semantic/rewards.py, romnav/semantic/settings.py, romnav/semantic/teach.py, romnav/semantic/truth.py,
      romnav/stages/robust_teacher.py, romnav/stages/stage.py, romnav/stages/teaching.py, romnav/world/corridors.py,
      romnav/world/flights.py, romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py,
      romnav/world/hazards.py, romnav/world/passage.py, romnav/world/routes.py, romnav/world/scene.py,
      romnav/world/shapes.py, romnav/world/solids.py, romnav/world/strewing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/robust_teacher/teacher.safetensors
      - data/${profile}/robust_teacher/record.json: {cache: false}
    metrics:
      - data/${profile}/robust_teacher/metrics.json: {cache: false}
    plots:
      - data/${profile}/robust_teacher/curves.csv: {x: samples, y: success/all, cache: false}

  students:
    desc: Distil the students
    wdir: ${root}
    cmd: ${stage} students --profile ${profile}
    params:
      - params.yaml: [corridors, students, device, physics, workers]
      - configs/${profile}.yaml: [corridors, students, device, physics, workers]
    deps: [
      "data/${profile}/robust_teacher/teacher.safetensors", "romnav/policies/student.safetensors",
      "romnav/policies/elevation.safetensors",
      romnav/core, romnav/learn/checkpoint.py, romnav/learn/curves.py, romnav/learn/loop.py,
      romnav/learn/optimiser.py, romnav/learn/precision.py, romnav/learn/replay.py, romnav/learn/settings.py,
      romnav/learn/team.py, romnav/learn/weights.py, romnav/locomotion/courses.py, romnav/locomotion/curriculum.py,
      romnav/locomotion/env.py, romnav/locomotion/legs.py, romnav/locomotion/pilot.py, romnav/locomotion/rewards.py,
      romnav/locomotion/training_settings.py, romnav/locomotion/walker.py, romnav/observe/correction.py,
      romnav/observe/foothold.py, romnav/observe/footsteps.py, romnav/observe/gait.py,
      romnav/observe/ground_memory.py, romnav/observe/levelling.py, romnav/observe/mind.py,
      romnav/observe/odometry.py, romnav/observe/steppability.py, romnav/observe/survey.py, romnav/observe/terrain.py,
      romnav/observe/waist.py, romnav/robot, romnav/robot/isaac, romnav/semantic/distil.py, romnav/semantic/env.py,
      romnav/semantic/legs.py, romnav/semantic/network.py, romnav/semantic/perturbations.py,
      romnav/semantic/policy.py, romnav/semantic/proprioception.py, romnav/semantic/rewards.py,
      romnav/semantic/settings.py, romnav/semantic/student.py, romnav/semantic/truth.py, romnav/semantic/vision.py,
      romnav/sensors/caster.py, romnav/sensors/cuda_caster.py, romnav/sensors/d435.py, romnav/sensors/fan.py,
      romnav/sensors/looks.py, romnav/sensors/rays.py, romnav/sensors/shading.py, romnav/stages/stage.py,
      romnav/stages/students.py, romnav/world/corridors.py, romnav/world/flights.py, romnav/world/footing.py,
      romnav/world/geometry.py, romnav/world/graph.py, romnav/world/hazards.py, romnav/world/passage.py,
      romnav/world/routes.py, romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py,
      romnav/world/strewing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/students/student.safetensors
      - data/${profile}/students/elevation.safetensors
      - data/${profile}/students/true_maps.safetensors
      - data/${profile}/students/record.json: {cache: false}
    metrics:
      - data/${profile}/students/metrics.json: {cache: false}
    plots:
      - data/${profile}/students/curves.csv: {x: samples, y: loss/actions, template: scatter, cache: false}

  hazards:
    desc: Run the hazard benchmark
    wdir: ${root}
    cmd: ${stage} hazards --profile ${profile}
    params:
      - params.yaml: [hazards, physics]
      - configs/${profile}.yaml: [hazards, physics]
    deps: [
      "data/${profile}/walker/walker.safetensors", "data/${profile}/robust_teacher/teacher.safetensors",
      "data/${profile}/students/student.safetensors", "data/${profile}/students/elevation.safetensors",
      "data/${profile}/students/true_maps.safetensors",
      romnav/core, romnav/evaluate/hazard_arms.py, romnav/evaluate/hazards.py, romnav/evaluate/settings.py,
      romnav/evaluate/statistics.py, romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/weights.py,
      romnav/locomotion/courses.py, romnav/locomotion/curriculum.py, romnav/locomotion/env.py,
      romnav/locomotion/legs.py, romnav/locomotion/pilot.py, romnav/locomotion/rewards.py,
      romnav/locomotion/training_settings.py, romnav/locomotion/walker.py, romnav/observe/correction.py,
      romnav/observe/foothold.py, romnav/observe/footsteps.py, romnav/observe/gait.py,
      romnav/observe/ground_memory.py, romnav/observe/levelling.py, romnav/observe/mind.py,
      romnav/observe/odometry.py, romnav/observe/steppability.py, romnav/observe/survey.py, romnav/observe/terrain.py,
      romnav/observe/waist.py, romnav/robot, romnav/robot/isaac, romnav/semantic/env.py, romnav/semantic/legs.py,
      romnav/semantic/network.py, romnav/semantic/perturbations.py, romnav/semantic/policy.py,
      romnav/semantic/proprioception.py, romnav/semantic/rewards.py, romnav/semantic/settings.py,
      romnav/semantic/student.py, romnav/semantic/truth.py, romnav/semantic/vision.py, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/d435.py, romnav/sensors/fan.py, romnav/sensors/looks.py,
      romnav/sensors/rays.py, romnav/sensors/shading.py, romnav/stages/hazards.py, romnav/stages/kept.py,
      romnav/stages/stage.py, romnav/world/corridors.py, romnav/world/flights.py, romnav/world/footing.py,
      romnav/world/geometry.py, romnav/world/graph.py, romnav/world/hazards.py, romnav/world/passage.py,
      romnav/world/routes.py, romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py,
      romnav/world/strewing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/hazards/episodes
      - data/${profile}/hazards/record.json: {cache: false}
    metrics:
      - data/${profile}/hazards/metrics.json: {cache: false}

  hazard_sweeps:
    desc: Run the sweeps in configs/hazard_sweeps
    wdir: ${root}
    cmd: ${stage} hazard_sweeps --profile ${profile}
    params:
      - params.yaml: [corridors, robust_teacher, students, hazards, hazard_sweeps, device, physics, workers]
      - configs/${profile}.yaml: [corridors, robust_teacher, students, hazards, hazard_sweeps, device, physics, workers]
    deps: [
      "data/${profile}/semantic_teacher/teacher.safetensors", "data/${profile}/robust_teacher/teacher.safetensors",
      configs/hazard_sweeps,
      romnav/core, romnav/evaluate/hazards.py, romnav/evaluate/settings.py, romnav/evaluate/statistics.py,
      romnav/learn/aimed.py, romnav/learn/checkpoint.py, romnav/learn/curves.py, romnav/learn/hosted.py,
      romnav/learn/loop.py, romnav/learn/optimiser.py, romnav/learn/precision.py, romnav/learn/replay.py,
      romnav/learn/settings.py, romnav/learn/team.py, romnav/learn/tempered.py, romnav/learn/weights.py,
      romnav/locomotion/courses.py, romnav/locomotion/curriculum.py, romnav/locomotion/env.py,
      romnav/locomotion/legs.py, romnav/locomotion/pilot.py, romnav/locomotion/rewards.py,
      romnav/locomotion/training_settings.py, romnav/locomotion/walker.py, romnav/observe/correction.py,
      romnav/observe/foothold.py, romnav/observe/footsteps.py, romnav/observe/gait.py,
      romnav/observe/ground_memory.py, romnav/observe/levelling.py, romnav/observe/mind.py,
      romnav/observe/odometry.py, romnav/observe/steppability.py, romnav/observe/survey.py, romnav/observe/terrain.py,
      romnav/observe/waist.py, romnav/robot, romnav/robot/isaac, romnav/runs/courier.py, romnav/runs/outbox.py,
      romnav/runs/record.py, romnav/runs/tracking.py, romnav/semantic, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/d435.py, romnav/sensors/fan.py, romnav/sensors/looks.py,
      romnav/sensors/rays.py, romnav/sensors/shading.py, romnav/stages/hazard_sweeps.py, romnav/stages/stage.py,
      romnav/sweeps/chain.py, romnav/sweeps/conduct.py, romnav/sweeps/definition.py, romnav/sweeps/hazards.py,
      romnav/sweeps/summary.py, romnav/world/corridors.py, romnav/world/flights.py, romnav/world/footing.py,
      romnav/world/geometry.py, romnav/world/graph.py, romnav/world/hazards.py, romnav/world/passage.py,
      romnav/world/routes.py, romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py,
      romnav/world/strewing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/hazard_sweeps/record.json: {cache: false}
    metrics:
      - data/${profile}/hazard_sweeps/metrics.json: {cache: false}
    plots:
      - data/${profile}/hazard_sweeps/curves.csv: {x: samples, y: success/all, template: scatter, cache: false}

  hazard_report:
    desc: Put the hazard benchmark and its sweeps on one page
    wdir: ${root}
    cmd: ${stage} hazard_report --profile ${profile}
    params:
      - params.yaml: [hazards, hazard_report, physics]
      - configs/${profile}.yaml: [hazards, hazard_report, physics]
    deps: [
      "data/${profile}/hazards/metrics.json", "data/${profile}/hazard_sweeps/metrics.json",
      "data/${profile}/hazard_sweeps/curves.csv", "data/${profile}/students/student.safetensors",
      "data/${profile}/students/elevation.safetensors",
      romnav/core, romnav/evaluate/hazards.py, romnav/evaluate/settings.py, romnav/evaluate/statistics.py,
      romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/weights.py, romnav/locomotion/courses.py,
      romnav/locomotion/curriculum.py, romnav/locomotion/env.py, romnav/locomotion/legs.py,
      romnav/locomotion/pilot.py, romnav/locomotion/rewards.py, romnav/locomotion/training_settings.py,
      romnav/locomotion/walker.py, romnav/observe/correction.py, romnav/observe/foothold.py,
      romnav/observe/footsteps.py, romnav/observe/gait.py, romnav/observe/ground_memory.py,
      romnav/observe/levelling.py, romnav/observe/mind.py, romnav/observe/odometry.py, romnav/observe/steppability.py,
      romnav/observe/survey.py, romnav/observe/terrain.py, romnav/observe/waist.py, romnav/report/film.py,
      romnav/report/g1_mesh.py, romnav/report/hazard_pictures.py, romnav/report/hazard_table.py,
      romnav/report/hazard_video.py, romnav/report/page.py, romnav/report/scenery.py, romnav/report/settings.py,
      romnav/report/sweep_plots.py, romnav/report/table.py, romnav/report/templates, romnav/robot, romnav/robot/isaac,
      romnav/semantic/env.py, romnav/semantic/legs.py, romnav/semantic/network.py, romnav/semantic/perturbations.py,
      romnav/semantic/policy.py, romnav/semantic/proprioception.py, romnav/semantic/rewards.py,
      romnav/semantic/settings.py, romnav/semantic/student.py, romnav/semantic/truth.py, romnav/semantic/vision.py,
      romnav/sensors/caster.py, romnav/sensors/cuda_caster.py, romnav/sensors/d435.py, romnav/sensors/fan.py,
      romnav/sensors/looks.py, romnav/sensors/rays.py, romnav/sensors/shading.py, romnav/stages/hazard_report.py,
      romnav/stages/stage.py, romnav/world/corridors.py, romnav/world/elevation_map.py, romnav/world/flights.py,
      romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py, romnav/world/hazards.py,
      romnav/world/passage.py, romnav/world/routes.py, romnav/world/scene.py, romnav/world/shapes.py,
      romnav/world/solids.py, romnav/world/strewing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/hazard_report/index.html
      - data/${profile}/hazard_report/video.mp4
      - data/${profile}/hazard_report/record.json: {cache: false}
    metrics:
      - data/${profile}/hazard_report/metrics.json: {cache: false}
    plots:
      - data/${profile}/hazard_report/layers.png: {cache: false}
      - data/${profile}/hazard_report/attention.png: {cache: false}
      - data/${profile}/hazard_report/sweeps.png: {cache: false}

  waypoints:
    desc: Follow a scripted planner's waypoints among hazards
    wdir: ${root}
    cmd: ${stage} waypoints --profile ${profile}
    params:
      - params.yaml: [waypoints, physics]
      - configs/${profile}.yaml: [waypoints, physics]
    deps: [
      "data/${profile}/students/student.safetensors", "data/${profile}/students/elevation.safetensors",
      romnav/core, romnav/evaluate/benchmark.py, romnav/evaluate/errand_files.py, romnav/evaluate/errands.py,
      romnav/evaluate/outcomes.py, romnav/evaluate/party.py, romnav/evaluate/settings.py,
      romnav/evaluate/statistics.py, romnav/evaluate/waypoint_arms.py, romnav/evaluate/waypoint_scores.py,
      romnav/evaluate/waypoints.py, romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/weights.py,
      romnav/locomotion/courses.py, romnav/locomotion/curriculum.py, romnav/locomotion/env.py,
      romnav/locomotion/legs.py, romnav/locomotion/pilot.py, romnav/locomotion/rewards.py,
      romnav/locomotion/tracking.py, romnav/locomotion/training_settings.py, romnav/locomotion/walker.py,
      romnav/navigation/body.py, romnav/observe/correction.py, romnav/observe/foothold.py,
      romnav/observe/footsteps.py, romnav/observe/gait.py, romnav/observe/ground_memory.py,
      romnav/observe/levelling.py, romnav/observe/mind.py, romnav/observe/odometry.py, romnav/observe/state.py,
      romnav/observe/steppability.py, romnav/observe/survey.py, romnav/observe/terrain.py, romnav/observe/trail.py,
      romnav/observe/waist.py, romnav/pose, romnav/report/floor_plan.py, romnav/report/scenery.py,
      romnav/report/table.py, romnav/report/waypoint_routes.py, romnav/robot, romnav/robot/isaac,
      romnav/semantic/legs.py, romnav/semantic/network.py, romnav/semantic/perturbations.py,
      romnav/semantic/policy.py, romnav/semantic/proprioception.py, romnav/semantic/settings.py,
      romnav/semantic/student.py, romnav/semantic/truth.py, romnav/semantic/vision.py, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/d435.py, romnav/sensors/fan.py, romnav/sensors/head.py,
      romnav/sensors/looks.py, romnav/sensors/rays.py, romnav/sensors/shading.py, romnav/stages/kept.py,
      romnav/stages/stage.py, romnav/stages/waypoints.py, romnav/waypoints, romnav/world/flights.py,
      romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py, romnav/world/hazards.py,
      romnav/world/importing/classify.py, romnav/world/importing/columns.py, romnav/world/importing/convert.py,
      romnav/world/importing/facets.py, romnav/world/importing/mjcf.py, romnav/world/importing/rectangles.py,
      romnav/world/importing/surfaces.py, romnav/world/importing/trim.py, romnav/world/load.py,
      romnav/world/routes.py, romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py,
      romnav/world/store.py, romnav/world/strewing.py, romnav/world/tiles/building.py,
      romnav/world/tiles/furnishings.py, romnav/world/tiles/generate.py, romnav/world/tiles/outdoor.py,
      romnav/world/tiles/partitions.py, romnav/world/tiles/plan.py, romnav/world/tiles/stairwell.py,
      romnav/world/tiles/wing.py, romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/waypoints/episodes
      - data/${profile}/waypoints/errands
      - data/${profile}/waypoints/record.json: {cache: false}
    metrics:
      - data/${profile}/waypoints/metrics.json: {cache: false}
    plots:
      - data/${profile}/waypoints/routes.png: {cache: false}

  strewn:
    desc: Run RoM-Nav and the filter among hazards, over the student and over the walker
    wdir: ${root}
    cmd: ${stage} strewn --profile ${profile}
    params:
      - params.yaml: [evaluate, strewn, physics]
      - configs/${profile}.yaml: [evaluate, strewn, physics]
    deps: [
      "data/${profile}/tiles/benchmark", "data/${profile}/kickstart/policy.safetensors",
      "data/${profile}/walker/walker.safetensors", "data/${profile}/students/student.safetensors",
      romnav/core, romnav/evaluate/benchmark.py, romnav/evaluate/navigation.py, romnav/evaluate/outcomes.py,
      romnav/evaluate/settings.py, romnav/evaluate/statistics.py, romnav/evaluate/strewn.py,
      romnav/learn/precision.py, romnav/learn/settings.py, romnav/learn/weights.py, romnav/locomotion/courses.py,
      romnav/locomotion/crossing.py, romnav/locomotion/curriculum.py, romnav/locomotion/env.py,
      romnav/locomotion/gaits.py, romnav/locomotion/legs.py, romnav/locomotion/pilot.py,
      romnav/locomotion/rewards.py, romnav/locomotion/settings.py, romnav/locomotion/training_settings.py,
      romnav/locomotion/walker.py, romnav/navigation/actor.py, romnav/navigation/body.py,
      romnav/navigation/critic.py, romnav/navigation/expert.py, romnav/navigation/explorer.py,
      romnav/navigation/eyes.py, romnav/navigation/glance.py, romnav/navigation/humanoid.py,
      romnav/navigation/policy.py, romnav/navigation/settings.py, romnav/navigation/shielded.py,
      romnav/navigation/task.py, romnav/observe, romnav/perception/settings.py, romnav/perception/vae.py,
      romnav/perception/ways.py, romnav/pose, romnav/report/table.py, romnav/robot, romnav/robot/isaac,
      romnav/safety, romnav/semantic/legs.py, romnav/semantic/network.py, romnav/semantic/perturbations.py,
      romnav/semantic/policy.py, romnav/semantic/proprioception.py, romnav/semantic/settings.py,
      romnav/semantic/student.py, romnav/semantic/truth.py, romnav/semantic/vision.py, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/d435.py, romnav/sensors/fan.py, romnav/sensors/head.py,
      romnav/sensors/looks.py, romnav/sensors/rays.py, romnav/sensors/rig.py, romnav/sensors/settings.py,
      romnav/sensors/shading.py, romnav/stages/kept.py, romnav/stages/stage.py, romnav/stages/strewn.py,
      romnav/world/atlas.py, romnav/world/fields.py, romnav/world/flights.py, romnav/world/footing.py,
      romnav/world/geometry.py, romnav/world/graph.py, romnav/world/hazards.py, romnav/world/routes.py,
      romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py, romnav/world/store.py,
      romnav/world/strewing.py, romnav/world/tiles/building.py, romnav/world/tiles/furnishings.py,
      romnav/world/tiles/generate.py, romnav/world/tiles/outdoor.py, romnav/world/tiles/partitions.py,
      romnav/world/tiles/plan.py, romnav/world/tiles/stairwell.py, romnav/world/tiles/wing.py,
      romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/strewn/episodes
      - data/${profile}/strewn/record.json: {cache: false}
    metrics:
      - data/${profile}/strewn/metrics.json: {cache: false}

  export:
    desc: Write the bundle for a robot
    wdir: ${root}
    cmd: ${stage} export --profile ${profile}
    deps: [
      "data/${profile}/kickstart/policy.safetensors", "data/${profile}/walker/walker.safetensors",
      "data/${profile}/students/student.safetensors",
      romnav/core, romnav/deploy/bundle.py, romnav/evaluate/benchmark.py, romnav/evaluate/navigation.py,
      romnav/evaluate/outcomes.py, romnav/export, romnav/learn/precision.py, romnav/learn/settings.py,
      romnav/learn/weights.py, romnav/locomotion/courses.py, romnav/locomotion/crossing.py,
      romnav/locomotion/curriculum.py, romnav/locomotion/env.py, romnav/locomotion/gaits.py,
      romnav/locomotion/legs.py, romnav/locomotion/pilot.py, romnav/locomotion/rewards.py,
      romnav/locomotion/settings.py, romnav/locomotion/training_settings.py, romnav/locomotion/walker.py,
      romnav/navigation/actor.py, romnav/navigation/body.py, romnav/navigation/critic.py, romnav/navigation/expert.py,
      romnav/navigation/eyes.py, romnav/navigation/glance.py, romnav/navigation/humanoid.py,
      romnav/navigation/policy.py, romnav/navigation/settings.py, romnav/navigation/shielded.py,
      romnav/navigation/task.py, romnav/observe/correction.py, romnav/observe/foothold.py,
      romnav/observe/footsteps.py, romnav/observe/gait.py, romnav/observe/ground_memory.py, romnav/observe/images.py,
      romnav/observe/levelling.py, romnav/observe/mind.py, romnav/observe/odometry.py, romnav/observe/state.py,
      romnav/observe/steppability.py, romnav/observe/survey.py, romnav/observe/terrain.py, romnav/observe/trail.py,
      romnav/observe/waist.py, romnav/perception/settings.py, romnav/perception/vae.py, romnav/perception/ways.py,
      romnav/robot/engines.py, romnav/robot/g1.py, romnav/robot/isaac/physics.py, romnav/robot/isaac/scene.py,
      romnav/robot/isaac/simulation.py, romnav/robot/isaac/slots.py, romnav/robot/isaac/usd.py, romnav/robot/model.py,
      romnav/robot/mujoco_physics.py, romnav/robot/physics.py, romnav/robot/settings.py, romnav/safety/barrier.py,
      romnav/safety/clearing.py, romnav/safety/detour.py, romnav/safety/ground.py, romnav/safety/impasse.py,
      romnav/safety/memory.py, romnav/safety/occupancy.py, romnav/safety/own_body.py, romnav/safety/poisson.py,
      romnav/safety/projection.py, romnav/safety/shield.py, romnav/safety/steering.py, romnav/safety/voxels.py,
      romnav/semantic/legs.py, romnav/semantic/network.py, romnav/semantic/perturbations.py,
      romnav/semantic/policy.py, romnav/semantic/proprioception.py, romnav/semantic/settings.py,
      romnav/semantic/student.py, romnav/semantic/truth.py, romnav/semantic/vision.py, romnav/sensors/caster.py,
      romnav/sensors/cuda_caster.py, romnav/sensors/d435.py, romnav/sensors/fan.py, romnav/sensors/looks.py,
      romnav/sensors/rays.py, romnav/sensors/rig.py, romnav/sensors/settings.py, romnav/sensors/shading.py,
      romnav/stages/export.py, romnav/stages/stage.py, romnav/world/atlas.py, romnav/world/fields.py,
      romnav/world/flights.py, romnav/world/footing.py, romnav/world/geometry.py, romnav/world/graph.py,
      romnav/world/hazards.py, romnav/world/scene.py, romnav/world/shapes.py, romnav/world/solids.py,
      romnav/world/store.py, romnav/world/tiles/building.py, romnav/world/tiles/furnishings.py,
      romnav/world/tiles/generate.py, romnav/world/tiles/outdoor.py, romnav/world/tiles/partitions.py,
      romnav/world/tiles/plan.py, romnav/world/tiles/stairwell.py, romnav/world/tiles/wing.py,
      romnav/world/wavefront.py,
    ]
    outs:
      - data/${profile}/export

  report:
    desc: Put safety, waypoints, robustness and the sweeps on one page
    wdir: ${root}
    cmd: ${stage} report --profile ${profile}
    deps: [
      "data/${profile}/safety/metrics.json", "data/${profile}/safety/rooms.png",
      "data/${profile}/robustness/metrics.json", "data/${profile}/sweeps/metrics.json",
      "data/${profile}/sweeps/curves.csv", "data/${profile}/strewn/metrics.json",
      "data/${profile}/waypoints/metrics.json", "data/${profile}/waypoints/routes.png",
      romnav/core, romnav/report/page.py, romnav/report/sweep_plots.py, romnav/report/table.py,
      romnav/stages/report.py, romnav/stages/stage.py, romnav/report/templates,
    ]
    outs:
      - data/${profile}/report/index.html
      - data/${profile}/report/record.json: {cache: false}
    metrics:
      - data/${profile}/report/metrics.json: {cache: false}
    plots:
      - data/${profile}/report/sweeps.png: {cache: false}
