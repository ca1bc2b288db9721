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
    # The rows of docs/architecture.md: a row imports only itself and the rows above it.
    # Each rule names a row, and the only folders that may import it.
    # A trailing $ names one package, not those below it. Tests may import anything.
    depguard:
      rules:
        base:
          list-mode: strict
          files: ["${base-path}/internal/base/**", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/internal/base
        # This also keeps the checker in properties from sharing any rule with the engine.
        model:
          files: [$all, "!$test", "!${base-path}/{internal/{model,search,prove,output,jobs,cli,testkit},shrink,fuzz,cmd,bench}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/model
        search:
          files: [$all, "!$test", "!${base-path}/{internal/{search,prove,output,jobs,cli,testkit},shrink,fuzz,cmd,bench}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/search
        prove:
          files: [$all, "!$test", "!${base-path}/{internal/{prove,output,jobs,cli,testkit},shrink,fuzz,cmd,bench}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/prove
        shrink:
          files: [$all, "!$test", "!${base-path}/{internal/{output,jobs,cli,testkit},shrink,fuzz,cmd,bench,examples}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/shrink
        output:
          files: [$all, "!$test", "!${base-path}/{internal/{output,jobs,cli,testkit},fuzz,cmd,bench}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/output
        report:
          files: [$all, "!$test", "!${base-path}/{internal/{jobs,cli,testkit},fuzz,cmd,bench,examples}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/fuzz/report
        jobs:
          files: [$all, "!$test", "!${base-path}/{internal/{jobs,cli,testkit},fuzz,cmd,bench}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/jobs
        fuzz:
          files: [$all, "!$test", "!${base-path}/{internal/{cli,testkit},fuzz/ring*,cmd,bench,examples}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/fuzz$
        cli:
          files: [$all, "!$test", "!${base-path}/{internal/{cli,testkit},fuzz/ringcmd,cmd,bench}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/cli
            - pkg: github.com/ringcheck/ringcheck/fuzz/ringcmd
            - pkg: github.com/spf13
        # rapid registers flags, and a user should compile only the driver that they import.
        drivers:
          files: [$all, "!$test", "!${base-path}/{internal/testkit,fuzz/ring{rapid,gopter},bench,examples}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/fuzz/ringrapid
            - pkg: github.com/ringcheck/ringcheck/fuzz/ringgopter
            - pkg: pgregory.net/rapid
            - pkg: github.com/leanovate/gopter
        # The engine knows no protocol.
        protocols:
          files: [$all, "!$test", "!${base-path}/{internal/testkit,cmd,bench,examples}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/protocols
        testkit:
          files: [$all, "!$test", "!${base-path}/{internal/testkit,bench}/**"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/testkit
        # The rules above treat the folder fuzz as one, but report is above jobs.
        within-report:
          files: ["${base-path}/fuzz/report/**", "!$test"]
          deny:
            - pkg: github.com/ringcheck/ringcheck/internal/jobs
            - pkg: github.com/ringcheck/ringcheck/fuzz/internal
        # A proof rests on this checker alone.
        verify:
          list-mode: strict
          files: ["${base-path}/internal/prove/verify/**", "!$test"]
          allow:
            - $gostd
        # The naive solver shares nothing with the solvers that are compared with it.
        modeltest:
          list-mode: strict
          files: ["${base-path}/internal/testkit/modeltest/**", "!$test"]
          allow:
            - $gostd
            - github.com/ringcheck/ringcheck/properties$
            - github.com/ringcheck/ringcheck/ring
            - pgregory.net/rapid$

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt
