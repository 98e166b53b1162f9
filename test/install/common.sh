# shellcheck shell=bash
# Each test takes the build folder, and works in a fresh one outside the checkout.
set -euo pipefail
trap 'echo "failed at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
set -o errtrace

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
checkout=$(cd "$here/../.." && pwd)
build=$(cd "$1" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$here/Inputs/project" "$here/use-project" "$here/use-prefix" .
unset BOUGH_OUTPUT

# The value of a variable in the build's cache.
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

CC=$(cached BOUGH_CLANG)
export CC CXX=$CC++

# Runs a command for which the checkout and the build folder are empty.
out_of_reach() {
  if ! unshare --map-root-user --mount true 2>/dev/null; then
    echo "note: without user namespaces, the build folder stays within reach" >&2
    "$@"
    return
  fi
  # shellcheck disable=SC2016 # The inner shell expands these.
  unshare --map-root-user --mount sh -ec \
    'mount -t tmpfs none "$1"; mount -t tmpfs none "$2"; shift 2; exec "$@"' \
    sh "$build" "$checkout" "$@"
}

# Commits the checkout, as it stands, to a new repository, and prints its URL.
publish() {
  git init -q -b main origin
  git -C "$checkout" ls-files -z --cached --others --exclude-standard |
    tar -c -C "$checkout" --null --ignore-failed-read -T - | tar -x -C origin
  git -C origin add -A
  git -C origin -c user.name=test -c user.email=test@example.invalid \
    -c commit.gpgsign=false commit -q -m 'The checkout'
  echo "file://$scratch/origin"
}

# Lets a build of a copy of the checkout, one folder down in it as ours is, take
# its objects from ccache.
share_objects() {
  export CCACHE_BASEDIR=$scratch CMAKE_BUILD_PARALLEL_LEVEL=${JOBS:-$(nproc)}
  if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache
  fi
  CMAKE_ARGS=-DBOUGH_WERROR=$(cached BOUGH_WERROR)
  export CMAKE_ARGS
}
