# shellcheck shell=bash
# Compiles and lints the TypeScript in npm/src. Source packages.sh and this file from the repository's root, then call:
#
#   compile_typescript FOLDER   writes FOLDER/**/*.js and *.d.ts, and fails on a type error
#   lint_typescript             type-checks and lints
#
# Each installs its tools first, in npm/node_modules.

install_npm_tools() {
  local stamp=npm/node_modules/.installed.json
  ! cmp -s npm/package.json $stamp || return 0
  # Debian's npm conflicts with other builds of Node.js, which bring their own.
  command -v npm >/dev/null || need_packages npm
  (cd npm && npm install --include=dev --no-package-lock --ignore-scripts --no-audit --no-fund --prefer-offline \
    --loglevel=error) >&2 && cp npm/package.json $stamp
}

# The package's runtime is the file that the program copies for the option "composer".
prepare_sources() {
  install_npm_tools && cp pipeline/runtime/spritebake_look.js npm/src/runtime.js
}

compile_typescript() {
  prepare_sources && npm/node_modules/.bin/tsc --project npm --outDir "$1"
}

lint_typescript() {
  prepare_sources && (cd npm && node_modules/.bin/tsc --noEmit && node_modules/.bin/eslint src)
}
