# The default profile, which is params.yaml as it stands. DVC needs every section to exist, even if empty.
physics:
device:
workers:
tiles: {}
benchmark: {}
walker: {}
gaits: {}
sensors: {}
scans: {}
encoders: {}
task: {}
rom: {}
kickstart: {}
evaluate: {}
nav_report: {}
safety: {}
robustness: {}
sweeps: {}
corridors: {}
ame: {}
semantic_teacher: {}
robust_teacher: {}
students: {}
hazards: {}
hazard_sweeps: {}
hazard_report: {}
waypoints: {}
strewn: {}
