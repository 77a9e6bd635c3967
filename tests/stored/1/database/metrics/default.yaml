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
  - &m0-1-execution
    metric: "REALTIME (sec)"
    scope: execution
    formula: "1"
    combine: sum
  - &m0-1-lex_aware
    metric: "REALTIME (sec)"
    scope: lex_aware
    formula: "1"
    combine: sum
  - &m0-1-function
    metric: "REALTIME (sec)"
    scope: function
    formula: "1"
    combine: sum
  - &m0-3-execution
    metric: "REALTIME (sec)"
    scope: execution
    formula: "$$"
    combine: min
  - &m0-3-lex_aware
    metric: "REALTIME (sec)"
    scope: lex_aware
    formula: "$$"
    combine: min
  - &m0-3-function
    metric: "REALTIME (sec)"
    scope: function
    formula: "$$"
    combine: min
  - &m0-4-execution
    metric: "REALTIME (sec)"
    scope: execution
    formula: "$$"
    combine: max
  - &m0-4-lex_aware
    metric: "REALTIME (sec)"
    scope: lex_aware
    formula: "$$"
    combine: max
  - &m0-4-function
    metric: "REALTIME (sec)"
    scope: function
    formula: "$$"
    combine: max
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
  - &m1-1-execution
    metric: "IO Bytes Read"
    scope: execution
    formula: "1"
    combine: sum
  - &m1-1-lex_aware
    metric: "IO Bytes Read"
    scope: lex_aware
    formula: "1"
    combine: sum
  - &m1-1-function
    metric: "IO Bytes Read"
    scope: function
    formula: "1"
    combine: sum
  - &m1-3-execution
    metric: "IO Bytes Read"
    scope: execution
    formula: "$$"
    combine: min
  - &m1-3-lex_aware
    metric: "IO Bytes Read"
    scope: lex_aware
    formula: "$$"
    combine: min
  - &m1-3-function
    metric: "IO Bytes Read"
    scope: function
    formula: "$$"
    combine: min
  - &m1-4-execution
    metric: "IO Bytes Read"
    scope: execution
    formula: "$$"
    combine: max
  - &m1-4-lex_aware
    metric: "IO Bytes Read"
    scope: lex_aware
    formula: "$$"
    combine: max
  - &m1-4-function
    metric: "IO Bytes Read"
    scope: function
    formula: "$$"
    combine: max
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
  - &m2-1-execution
    metric: "IO Bytes Written"
    scope: execution
    formula: "1"
    combine: sum
  - &m2-1-lex_aware
    metric: "IO Bytes Written"
    scope: lex_aware
    formula: "1"
    combine: sum
  - &m2-1-function
    metric: "IO Bytes Written"
    scope: function
    formula: "1"
    combine: sum
  - &m2-3-execution
    metric: "IO Bytes Written"
    scope: execution
    formula: "$$"
    combine: min
  - &m2-3-lex_aware
    metric: "IO Bytes Written"
    scope: lex_aware
    formula: "$$"
    combine: min
  - &m2-3-function
    metric: "IO Bytes Written"
    scope: function
    formula: "$$"
    combine: min
  - &m2-4-execution
    metric: "IO Bytes Written"
    scope: execution
    formula: "$$"
    combine: max
  - &m2-4-lex_aware
    metric: "IO Bytes Written"
    scope: lex_aware
    formula: "$$"
    combine: max
  - &m2-4-function
    metric: "IO Bytes Written"
    scope: function
    formula: "$$"
    combine: max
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
      Mean:
        render: [number]
        formula:
          inclusive:
            standard: {/: [*m0-0-execution, *m0-1-execution]}
          exclusive:
            custom: {/: [*m0-0-lex_aware, *m0-1-lex_aware]}
            standard: {/: [*m0-0-function, *m0-1-function]}
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m0-3-execution
          exclusive:
            custom: *m0-3-lex_aware
            standard: *m0-3-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m0-4-execution
          exclusive:
            custom: *m0-4-lex_aware
            standard: *m0-4-function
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
      Mean:
        render: [number]
        formula:
          inclusive:
            standard: {/: [*m1-0-execution, *m1-1-execution]}
          exclusive:
            custom: {/: [*m1-0-lex_aware, *m1-1-lex_aware]}
            standard: {/: [*m1-0-function, *m1-1-function]}
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m1-3-execution
          exclusive:
            custom: *m1-3-lex_aware
            standard: *m1-3-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m1-4-execution
          exclusive:
            custom: *m1-4-lex_aware
            standard: *m1-4-function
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
      Mean:
        render: [number]
        formula:
          inclusive:
            standard: {/: [*m2-0-execution, *m2-1-execution]}
          exclusive:
            custom: {/: [*m2-0-lex_aware, *m2-1-lex_aware]}
            standard: {/: [*m2-0-function, *m2-1-function]}
      Min:
        render: [number]
        formula:
          inclusive:
            standard: *m2-3-execution
          exclusive:
            custom: *m2-3-lex_aware
            standard: *m2-3-function
      Max:
        render: [number]
        formula:
          inclusive:
            standard: *m2-4-execution
          exclusive:
            custom: *m2-4-lex_aware
            standard: *m2-4-function
