version: "2"
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, misspell, nolintlint, revive, unconvert]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {linters: [forbidigo], path-except: ^(mcp|web)/}
      - {linters: [forbidigo], path: _test\.go$}
  settings:
    forbidigo:
      analyze-types: true
      forbid: [{pattern: \.DB$, msg: a transport calls the engine and never the store}]
    revive:
      rules:
        - name: error-return
        - name: receiver-naming
        - name: var-naming
    depguard:
      rules:
        schemas:
          list-mode: lax
          files: ["${base-path}/schemas/**", "!$test"]
          allow: [gyrus/schemas]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
        text:
          list-mode: lax
          files: ["${base-path}/internal/text/**", "!$test"]
          allow: [gyrus/internal/text]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
        gate:
          list-mode: lax
          files: ["${base-path}/gate/**", "!$test"]
          allow: [gyrus/schemas, gyrus/gate, gyrus/internal/lifecycle, gyrus/internal/parse, gyrus/internal/vec, gyrus/internal/text, gyrus/internal/markdown, gyrus/internal/wording]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
        retrieval:
          list-mode: lax
          files: ["${base-path}/retrieval/**", "!$test"]
          allow: [gyrus/schemas, gyrus/retrieval, gyrus/internal/lifecycle, gyrus/internal/parse, gyrus/internal/termcount, gyrus/internal/vec, gyrus/internal/text, gyrus/internal/wording]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
        graph:
          list-mode: lax
          files: ["${base-path}/graph/**", "!$test"]
          allow: [gyrus/schemas, gyrus/graph, gyrus/internal/lifecycle, gyrus/internal/parse, gyrus/internal/store, gyrus/internal/text, gyrus/internal/wording]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
        engine:
          list-mode: lax
          files: ["${base-path}/engine/**", "!$test"]
          allow: [gyrus/schemas, gyrus/engine, gyrus/gate, gyrus/retrieval, gyrus/graph, gyrus/internal]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
        workers:
          list-mode: lax
          files: ["${base-path}/workers/**", "!$test"]
          allow: [gyrus/schemas, gyrus/workers, gyrus/engine, gyrus/internal/text]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
        mcp:
          list-mode: lax
          files: ["${base-path}/mcp/**", "!$test"]
          allow: [gyrus/schemas, gyrus/mcp, gyrus/engine, gyrus/internal/arguments, gyrus/internal/auth, gyrus/internal/fault, gyrus/internal/parse, gyrus/internal/text]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
        web:
          list-mode: lax
          files: ["${base-path}/web/**", "!$test"]
          allow: [gyrus/schemas, gyrus/web, gyrus/engine, gyrus/internal/clients, gyrus/internal/oauth, gyrus/internal/limits, gyrus/internal/lifecycle, gyrus/internal/arguments, gyrus/internal/auth, gyrus/internal/fault, gyrus/internal/parse, gyrus/internal/text, gyrus/internal/wording]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**", "!$test"]
          allow: [gyrus/schemas, gyrus/internal]
          deny: [{pkg: gyrus/, desc: this folder may not depend on that one}]
