title: DINOv2
seeds: [0, 1, 2]
arms:
  Student: {}
  No DINOv2:
    set:
      students: {senses: {backbone_blocks: 0}}
