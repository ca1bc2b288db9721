version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - revive
    - unconvert
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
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
    # The layers of docs/architecture.md. A trailing $ allows one package, not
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
        properties:
          list-mode: strict
          files: ["${base-path}/properties/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/internal/core$
            - github.com/ringcheck/ringcheck/ring$
        protocols:
          list-mode: strict
          files: ["${base-path}/protocols/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/properties$
            - github.com/ringcheck/ringcheck/ring$
        internal-and-shrink:
          list-mode: strict
          files: ["${base-path}/internal/**", "${base-path}/shrink/*.go", "!**/internal/bench/**", "!**/internal/modeltest/**", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/internal/
            - github.com/ringcheck/ringcheck/properties$
            - github.com/ringcheck/ringcheck/ring$
        bench-is-a-leaf:
          list-mode: lax
          files: ["$all", "!**/internal/bench/**", "!$test"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/bench
              desc: the baselines and planted faults stay out of the product
        modeltest:
          list-mode: strict
          files: ["**/internal/modeltest/**", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/properties$
            - github.com/ringcheck/ringcheck/ring$
            - pgregory.net/rapid$
        modeltest-is-for-tests:
          list-mode: lax
          files: ["$all", "!$test"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/modeltest
              desc: the random protocols and the naive solver stay out of the product
        fuzz:
          list-mode: strict
          files: ["${base-path}/fuzz/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/internal/
            - github.com/ringcheck/ringcheck/properties$
            - github.com/ringcheck/ringcheck/ring$
            - github.com/ringcheck/ringcheck/shrink$
        drivers:
          list-mode: lax
          files: ["${base-path}/fuzz/ring*/*.go", "!$test"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/protocols
              desc: a driver knows no protocol
            - pkg: github.com/spf13
              desc: the command's libraries stay in the command
        command:
          list-mode: lax
          files: ["${base-path}/cmd/**", "!$test"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/fuzz/ring
              desc: rapid and gopter stay out of the command
            - pkg: pgregory.net/rapid
              desc: it registers flags
            - pkg: github.com/leanovate/gopter
              desc: rapid and gopter stay out of the command

formatters:
  enable:
    - gofmt
