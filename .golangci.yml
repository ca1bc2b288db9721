version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - exhaustive
    - misspell
    - revive
    - unconvert
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    exhaustive:
      # A default must reject what it doesn't know, or be right for any new value.
      default-signifies-exhaustive: true
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: error-strings
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
    # The layers of docs/architecture.md. A trailing $ names one package, not
    # those below it. Tests may import anything.
    depguard:
      rules:
        core:
          list-mode: strict
          files: ["**/internal/core/*.go", "!$test"]
          allow: [$gostd]
        ring:
          list-mode: strict
          files: ["${base-path}/ring/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/internal/core$
        # A violation rests on the checker alone, so it shares no reading of daemons
        # or properties with the engine: neither internal/daemon nor internal/goal.
        properties:
          list-mode: strict
          files: ["${base-path}/properties/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/internal/core$
            - github.com/ringcheck/ringcheck/ring$
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/daemon
              desc: the checker reads daemons independently
            - pkg: github.com/ringcheck/ringcheck/internal/goal
              desc: the checker reads properties independently
        protocols:
          list-mode: strict
          files: ["${base-path}/protocols/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/properties$
            - github.com/ringcheck/ringcheck/ring$
        modeltest:
          list-mode: strict
          files: ["**/internal/modeltest/**", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/properties$
            - github.com/ringcheck/ringcheck/ring$
            - pgregory.net/rapid$
        engine:
          list-mode: lax
          files: ["${base-path}/internal/**", "${base-path}/shrink/*.go", "${base-path}/fuzz/*.go", "!**/internal/bench/**", "!**/internal/catalog/**", "!**/internal/command/**", "!**/internal/disguise/**", "!**/internal/proof/prooftest/**", "!$test"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/protocols
              desc: the engine knows no protocol
            - pkg: github.com/ringcheck/ringcheck/fuzz$
              desc: the public layer stands on the engine
        drivers:
          list-mode: lax
          files: ["${base-path}/fuzz/*/**", "${base-path}/internal/catalog/**", "${base-path}/internal/command/**", "!$test"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/protocols
              desc: a driver knows no protocol
        product:
          list-mode: lax
          files: ["$all", "!**/internal/bench/**", "!**/internal/proof/prooftest/**", "!$test"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/bench
              desc: the baselines and planted faults stay out of the product
            - pkg: github.com/ringcheck/ringcheck/internal/modeltest
              desc: the random protocols and the naive solver stay out of the product
            - pkg: github.com/ringcheck/ringcheck/internal/proof/prooftest
              desc: only tests compare the provers with exhaustion
        command:
          list-mode: lax
          files: ["${base-path}/cmd/**", "${base-path}/fuzz/ringcmd/**", "${base-path}/internal/catalog/**", "${base-path}/internal/command/**", "!$test"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/fuzz/ringrapid
              desc: rapid registers flags
            - pkg: pgregory.net/rapid
              desc: rapid registers flags
            - pkg: github.com/ringcheck/ringcheck/fuzz/ringgopter
              desc: gopter stays out of the command
            - pkg: github.com/leanovate/gopter
              desc: gopter stays out of the command

formatters:
  enable:
    - gofmt
