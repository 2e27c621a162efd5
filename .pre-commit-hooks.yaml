- id: gfgen
  name: regenerate gfgen's code
  description: Rewrites the generated code, and so stops a commit in which it was stale.
  language: python
  entry: gfgen
  args: [schema.toml]
  pass_filenames: false
  always_run: true

- id: gfgen-check
  name: check gfgen's code
  description: Fails with a diff if the generated code is stale, and writes nothing.
  language: python
  entry: gfgen --check
  args: [schema.toml]
  pass_filenames: false
  always_run: true
