name: Wrong diagnosis
description: A failure was missed, invented or misnamed. `postmortem feedback` prints a draft.
body:
  - type: markdown
    attributes:
      value: |
        Issues are public. **Never post a secret or a raw session log**: a log holds your prompts,
        files and command output. Timelines, hovers, `retro` and `--with-context` quote the log too.
  - type: input
    id: version
    attributes:
      label: Version
      description: From `postmortem --version`, and which agent wrote the log.
    validations:
      required: true
  - type: textarea
    id: actual
    attributes:
      label: What really happened
      description: In your own words.
    validations:
      required: true
  - type: textarea
    id: expected
    attributes:
      label: What the diagnosis should say
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: Shareable report
      description: The JSON from `postmortem feedback` or `postmortem export`.
      render: json
  - type: checkboxes
    id: privacy
    attributes:
      label: Privacy
      options:
        - label: This issue holds no secret and no raw log.
          required: true
