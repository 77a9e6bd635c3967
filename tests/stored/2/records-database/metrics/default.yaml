version: 0
inputs:
  - &m0-0-execution
    metric: "Ticking"
    scope: execution
    formula: "$$"
    combine: sum
  - &m0-0-lex_aware
    metric: "Ticking"
    scope: lex_aware
    formula: "$$"
    combine: sum
  - &m0-0-function
    metric: "Ticking"
    scope: function
    formula: "$$"
    combine: sum
  - &m1-0-execution
    metric: "Sent (sec) cycles"
    scope: execution
    formula: "$$"
    combine: sum
  - &m1-0-lex_aware
    metric: "Sent (sec) cycles"
    scope: lex_aware
    formula: "$$"
    combine: sum
  - &m1-0-function
    metric: "Sent (sec) cycles"
    scope: function
    formula: "$$"
    combine: sum
roots:
  - name: "Ticking"
    description: ""
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m0-0-execution
          exclusive:
            custom: *m0-0-lex_aware
            standard: *m0-0-function
  - name: "Sent (sec) cycles"
    description: ""
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m1-0-execution
          exclusive:
            custom: *m1-0-lex_aware
            standard: *m1-0-function
