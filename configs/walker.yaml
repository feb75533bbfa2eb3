# The walker's own pipeline.
profile: walker
root: ../..
physics:
device:
workers:
train_walker: {}
