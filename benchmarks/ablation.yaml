# The ablation of docs/experiments.md. The base is the default for basketball: cues alone.
compare: [weak, supervised, semi, all_boxes]
experiments:
  no-ball:
    grounding: {without_cues: ["*ball*"]}
  cues-dinov2:
    features: &dinov2 {backbone: facebook/dinov2-small}
  cues-vgg16:
    features: &vgg16 {backbone: timm/vgg16.tv_in1k, crop_px: [224, 128]}
  dinov2:
    features: *dinov2
    grounding: &appearance {cues: false, prior: 0.5}
  vgg16:
    features: *vgg16
    grounding: *appearance
  vgg16-default-prior:
    features: *vgg16
    grounding: {cues: false}
