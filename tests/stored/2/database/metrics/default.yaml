version: 0
inputs:
  - &m0-0-execution
    metric: "REALTIME (sec)"
    scope: execution
    formula: "$$"
    combine: sum
  - &m0-0-lex_aware
    metric: "REALTIME (sec)"
    scope: lex_aware
    formula: "$$"
    combine: sum
  - &m0-0-function
    metric: "REALTIME (sec)"
    scope: function
    formula: "$$"
    combine: sum
  - &m1-0-execution
    metric: "IO Bytes Read"
    scope: execution
    formula: "$$"
    combine: sum
  - &m1-0-lex_aware
    metric: "IO Bytes Read"
    scope: lex_aware
    formula: "$$"
    combine: sum
  - &m1-0-function
    metric: "IO Bytes Read"
    scope: function
    formula: "$$"
    combine: sum
  - &m2-0-execution
    metric: "IO Bytes Written"
    scope: execution
    formula: "$$"
    combine: sum
  - &m2-0-lex_aware
    metric: "IO Bytes Written"
    scope: lex_aware
    formula: "$$"
    combine: sum
  - &m2-0-function
    metric: "IO Bytes Written"
    scope: function
    formula: "$$"
    combine: sum
roots:
  - name: "REALTIME (sec)"
    description: "Time, running or blocked"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m0-0-execution
          exclusive:
            custom: *m0-0-lex_aware
            standard: *m0-0-function
  - name: "IO Bytes Read"
    description: "bytes read through descriptors and stdio"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m1-0-execution
          exclusive:
            custom: *m1-0-lex_aware
            standard: *m1-0-function
  - name: "IO Bytes Written"
    description: "bytes written through descriptors and stdio"
    variants:
      Sum:
        render: [number, percent]
        formula:
          inclusive:
            standard: *m2-0-execution
          exclusive:
            custom: *m2-0-lex_aware
            standard: *m2-0-function
