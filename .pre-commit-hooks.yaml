- id: rewardc-check
  name: rewardc check
  description: Fails on a recipe that has an error or can be hacked.
  language: node
  entry: rewardc check
  args: [--strict]
  files: \.reward$
  require_serial: true
- id: rewardc-test
  name: rewardc test
  description: Runs the test blocks of recipes.
  language: node
  entry: rewardc test
  files: \.reward$
  require_serial: true
- id: rewardc-fmt
  name: rewardc fmt
  description: Formats recipes.
  language: node
  entry: rewardc fmt
  files: \.reward$
  require_serial: true
