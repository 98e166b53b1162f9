# shellcheck shell=bash
# How `dev` installs the packages of Debian and its relatives.
#
# The lists beside this file have a package on each line. A line "PACKAGE
# PROGRAM" is skipped if that program is on the PATH. @LLVM@ stands for the
# default LLVM's version, and @OTHER@ for the second one that the tests use.

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

is_offered() {
  LC_ALL=C apt-cache policy "$1" 2>/dev/null | grep '^  Candidate: [^(]' >/dev/null
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Only a machine with a way to root gets packages, and not while the
# environment of environment.yml is active. Elsewhere CMake says what is lacking.
can_install() {
  [[ ! -d ${CONDA_PREFIX:-/nowhere}/include/tsl ]] &&
    { ((EUID == 0)) || sudo -n true 2>/dev/null || [[ " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]]; }
}

# llvm_versions COUNT: prints that many versions, the default first. Those that
# are installed are chosen before those that apt offers. Among them the default
# is the one that CMake has taken, or else the one that it will prefer.
llvm_versions() {
  local preferred chosen=() test major
  read -ra preferred < <({
    grep -s '^BOUGH_LLVM_VERSION:' build/CMakeCache.txt
    grep '^set(BOUGH_LLVM_SUPPORTED ' cmake/FindToolchain.cmake
  } | grep -o '[0-9]\+' | awk '!seen[$0]++' | xargs)
  for test in is_installed is_offered; do
    for major in "${preferred[@]}"; do
      if ((${#chosen[@]} < $1)) && [[ -z ${chosen[major]:-} ]] &&
        $test "clang-$major" && $test "llvm-$major-dev"; then
        chosen[major]=$major
      fi
    done
  done
  for major in "${preferred[@]}"; do
    printf '%s ' "${chosen[major]:-}"
  done
  echo
}

# Prints the packages of the lists NAME*.txt that are not installed.
missing_packages() {
  local llvm other name package program count=1
  [[ " $* " != *" test "* ]] || count=2
  read -r llvm other < <(llvm_versions $count)
  other=${other_llvm:-${other:-$llvm}}
  for name in "$@"; do
    while read -r package program; do
      [[ -n $program ]] && command -v "$program" >/dev/null && continue
      # Only one version of libomp can be installed.
      [[ $package == libomp-* ]] && compgen -G '/usr/lib/llvm-*/lib/libomp.so' >/dev/null && continue
      package=${package/@LLVM@/${llvm:-N}}
      package=${package/@OTHER@/${other:-N}}
      is_installed "$package" || echo "$package"
    done < <(grep -hv '^#' cmake/packages/"$name"*.txt)
  done | sort -u
}

# install NAME...: installs what apt has of the lists NAME*.txt.
install() {
  local package offered=() absent=() known_absent=build/packages-not-in-apt.txt
  command -v apt-get >/dev/null || return 0
  mkdir -p build && touch $known_absent
  missing_packages "$@" | grep -vxFf $known_absent >/dev/null && can_install || return 0
  local stale=
  as_root apt-get update -qq || stale=yes
  for package in $(missing_packages "$@"); do
    if is_offered "$package"; then offered+=("$package"); else absent+=("$package"); fi
  done
  if ((${#absent[@]})); then
    echo "dev: apt has no ${absent[*]}; going on without" >&2
    [[ -n $stale ]] || printf '%s\n' "${absent[@]}" >>$known_absent
  fi
  ((${#offered[@]})) || return 0
  echo "dev: installing ${offered[*]}" >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-remove --no-install-recommends "${offered[@]}"
}

# Stops unless the programs that come before CMake's own checks are there.
require() {
  local program lacking=()
  for program in "$@"; do
    command -v "$program" >/dev/null || lacking+=("$program")
  done
  ((${#lacking[@]})) || return 0
  echo "dev: Bough needs what this machine lacks: ${lacking[*]}. Install that, or activate the" \
    "conda-forge environment that environment.yml describes; see docs/installing.md." >&2
  exit 1
}
