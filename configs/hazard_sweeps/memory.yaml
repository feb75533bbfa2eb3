title: Memory
seeds: [0, 1, 2]
arms:
  Student: {}
  Latest frame only:
    set:
      students: {senses: {memory: false}}
