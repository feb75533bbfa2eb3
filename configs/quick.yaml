# The default profile, which is params.yaml as it stands. DVC needs every section to exist, even if empty.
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
