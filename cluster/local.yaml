# A lab's own machines. Each needs SSH, make, rsync, and one version of Python 3.11 or 3.12; the head also as `python`.
#   ray submit cluster/local.yaml cluster/run.py --start -- --profile quick
cluster_name: romnav-lab
auth_mode: token

provider:
  type: local
  head_ip: HEAD_ADDRESS
  worker_ips: [WORKER_ADDRESS]
auth: {ssh_user: USER, ssh_private_key: ~/.ssh/romnav}  # Ray copies this key to the head, so make one for the purpose

file_mounts:
  ~/romnav-upload/romnav: romnav
  ~/romnav-upload/configs: configs
  ~/romnav-upload/pipelines: pipelines
  ~/romnav-upload/cluster: cluster
  ~/romnav-upload/.dvc/config: .dvc/config
  ~/romnav-upload/.dvcignore: .dvcignore
  ~/romnav-upload/.gitignore: .gitignore
  ~/romnav-upload/dvc.yaml: dvc.yaml
  ~/romnav-upload/params.yaml: params.yaml
  ~/romnav-upload/Makefile: Makefile
  ~/romnav-upload/README.md: README.md
  ~/romnav-upload/pyproject.toml: pyproject.toml
  ~/romnav-upload/requirements.lock: requirements.lock
  ~/romnav-upload/requirements-isaaclab.lock: requirements-isaaclab.lock
rsync_exclude: [__pycache__]

setup_commands: [bash ~/romnav-upload/cluster/install.sh .venv]  # for Isaac Lab or GPUs: .venv-isaaclab
head_setup_commands: []
head_start_ray_commands:
  - ~/romnav/venv/bin/ray stop
  # The newer autoscaler never finds a `local` head, and so starts no workers.
  - RAY_enable_autoscaler_v2=0 ~/romnav/venv/bin/ray start --head --port=6379 --include-dashboard=false --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml
  - touch ~/romnav/.started
worker_start_ray_commands:
  - ~/romnav/venv/bin/ray stop
  - ~/romnav/venv/bin/ray start --address=$RAY_HEAD_IP:6379 --disable-usage-stats
