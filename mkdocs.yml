site_name: arrayprep
site_description: Fast data preparation for machine learning, on NumPy, JAX and CuPy
site_dir: build/site
use_directory_urls: false  # The pages then open as files, without a server.
hooks: [scripts/manual/hooks.py]
watch: [scripts/manual, examples]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer, toc.follow]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default, primary: teal}
    - {media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal}
extra_css: [style.css]

markdown_extensions:
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
not_in_nav: /files/

nav:
  - Getting started: index.md
  - Basics:
      - transforms.md
      - randomness.md
      - backends.md
      - gpu.md
      - torch.md
      - limits.md
  - Images:
      - geometry.md
      - color.md
      - mixing.md
      - targets.md
      - image-files.md
      - preview.md
  - Audio and text:
      - audio.md
      - speech.md
      - text.md
  - Pipelines:
      - datasets.md
      - loaders.md
      - ray.md
      - saving.md
  - Moving from:
      - MindSpore: compat.md
      - torchvision: torchvision.md
      - Albumentations: albumentations.md
  - Gallery:
      - Images: gallery/vision.md
      - Audio: gallery/audio.md
  - Reference:
      - support.md
      - reference/general.md
      - reference/vision.md
      - reference/audio.md
      - reference/text.md
      - reference/dataset.md
      - reference/package.md
      - reference/extend.md
  - The project:
      - performance.md
      - performance-by-op.md
      - architecture.md
      - extending.md
