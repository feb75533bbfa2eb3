# The walker's own pipeline.
profile: walker
root: ../..
train_walker: {}
