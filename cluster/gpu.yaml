# An AWS cluster: a head without a GPU, and up to eight H100s that start on demand. See docs/cluster.md.
#   ray submit cluster/gpu.yaml cluster/run.py --start -- --profile paper
cluster_name: romnav
auth_mode: token
max_workers: 8
upscaling_speed: 8
idle_timeout_minutes: 10

provider: {type: aws, region: us-east-1, cache_stopped_nodes: false}
auth: {ssh_user: ubuntu}

head_node_type: head
available_node_types:
  head:
    resources: {CPU: 8, GPU: 0}
    node_config:
      InstanceType: m7i.2xlarge
      # Ubuntu 24.04 with NVIDIA's driver. To look it up, the head's role needs ssm:GetParameters; or give its id.
      ImageId: &image resolve:ssm:/aws/service/deeplearning/ami/x86_64/base-oss-nvidia-driver-gpu-ubuntu-24.04/latest/ami-id
      BlockDeviceMappings: &disk [{DeviceName: /dev/sda1, Ebs: {VolumeSize: 300, VolumeType: gp3}}]
  h100:
    min_workers: 0
    max_workers: 8
    resources: {CPU: 16, GPU: 1}
    node_config: {InstanceType: p5.4xlarge, ImageId: *image, BlockDeviceMappings: *disk}

initialization_commands:
  - sudo apt-get -o DPkg::Lock::Timeout=600 update
  - sudo apt-get -o DPkg::Lock::Timeout=600 install -y make python3-venv python-is-python3 rsync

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

setup_commands: [bash ~/romnav-upload/cluster/install.sh .venv-isaaclab]
head_setup_commands: []
head_start_ray_commands:
  - ~/romnav/venv/bin/ray stop
  - ~/romnav/venv/bin/ray start --head --port=6379 --include-dashboard=false --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml
  - touch ~/romnav/.started
worker_start_ray_commands:
  - ~/romnav/venv/bin/ray stop
  - ~/romnav/venv/bin/ray start --address=$RAY_HEAD_IP:6379 --disable-usage-stats
