#!/usr/bin/env bash
# Makes sure that what a task needs is installed: packages.sh GROUP...
# On Debian and Ubuntu it installs what is missing; elsewhere it names it.
set -euo pipefail

read -r -a compiler <<<"${CXX:-g++} ${CPPFLAGS:-}"
read -r -a link_flags <<<"${LDFLAGS:-}"
missing=()

has_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    "${compiler[@]}" -E -x c++ - >/dev/null 2>&1
}

# need PACKAGE THING...: any one THING will do. A thing is a path, a header or a program.
need() {
  local package=$1 thing
  shift
  for thing; do
    case $thing in
      /*) [ -e "$thing" ] && return ;;
      *.h | *.hpp) has_header "$thing" && return ;;
      *) command -v "$thing" >/dev/null && return ;;
    esac
  done
  [[ " ${missing[*]} " == *" $package "* ]] || missing+=("$package")
}

# Debian 12's default Boost, 1.74, has no JSON or URL library.
boost=
if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then boost=1.81; fi

has_library() {
  "${compiler[@]}" "${link_flags[@]}" -shared -nostdlib "-l$1" -o /dev/null 2>/dev/null
}

need_boost() {
  local library
  need "libboost$boost-dev" boost/url.hpp
  for library in json url program_options; do
    has_library "boost_$library" || missing+=("libboost-${library/_/-}$boost-dev")
  done
}

for group; do
  case $group in
    build)
      need g++ "${compiler[0]}"
      need liburing-dev liburing.h
      need libfmt-dev fmt/format.h
      need libtomlplusplus-dev toml++/toml.h
      need libseccomp-dev seccomp.h
      need_boost
      ;;
    runtimes)
      need nodejs node
      need python3 python3
      ;;
    test)
      need catch2 catch2/catch.hpp catch2/catch_all.hpp
      need curl curl
      need strace strace
      need git git
      need help2man help2man
      ;;
    format) need clang-format-19 clang-format-19 ;;
    lint)
      need libuv1-dev uv.h
      need clang-tidy-19 clang-tidy-19
      need shellcheck shellcheck
      need mypy mypy
      need flake8 flake8
      need npm npm
      ;;
    fuzz)
      need clang-19 clang++-19
      need libclang-rt-19-dev /usr/lib/llvm-19/lib/clang/19/lib/linux
      ;;
    bench)
      need nginx-light nginx /usr/sbin/nginx
      need wrk wrk
      need libuv1-dev uv.h
      need fiu-utils fiu-run
      need strace strace
      need npm npm
      ;;
    manual) need help2man help2man ;;
    deb) need dpkg-dev dpkg-shlibdeps ;;
    *)
      echo "packages.sh: there is no group '$group'" >&2
      exit 2
      ;;
  esac
done
[ ${#missing[@]} -gt 0 ] || exit 0

if ! command -v apt-get >/dev/null; then
  echo "poollab needs these, here by their Debian names: ${missing[*]}" >&2
  echo "Install your distribution's equivalents (Boost 1.81 or later), then try again." >&2
  exit 1
fi

install=(apt-get install --yes --no-remove --no-install-recommends "${missing[@]}")
as_root=()
[ "$(id -u)" = 0 ] || as_root=(sudo)
echo "Some packages are missing. This installs them:" >&2
echo "  ${as_root[*]:+sudo }apt-get update && ${as_root[*]:+sudo }${install[*]}" >&2
if [ ${#as_root[@]} -gt 0 ]; then
  reply=
  # A parallel make gives its standard input to only one of its jobs.
  if [ -t 2 ] && command -v sudo >/dev/null; then read -r -p 'Run it now? [y/N] ' reply </dev/tty; fi
  if [[ $reply != [yY]* ]]; then
    echo 'Run that command, then try again.' >&2
    exit 1
  fi
fi

log=$(mktemp)
trap 'rm -f "$log"' EXIT
# One unreachable source should not stop an install that does not need it.
"${as_root[@]}" apt-get update >"$log" 2>&1 || true
if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${install[@]}" >>"$log" 2>&1; then
  tail -n 15 "$log" >&2
  if grep -q 'remove is disabled' "$log"; then
    cat >&2 <<END

That would remove packages that you have, so nothing was changed. Most likely you have the
headers of Boost 1.74, which cannot be installed beside 1.81's. Either use a container or a
virtual machine, or, if nothing of yours needs them, run the command without --no-remove.
END
  fi
  exit 1
fi
