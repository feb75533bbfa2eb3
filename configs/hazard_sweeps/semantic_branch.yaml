title: The semantic branch
seeds: [0, 1, 2]
arms:
  Student: {}
  Elevation-only:
    set:
      students: {senses: {colour: false}}
    finding: worse
