#!/usr/bin/env bash
# install.sh install|uninstall|deb, with PREFIX, DESTDIR and BUILD in the environment.
set -euo pipefail
umask 022

programs=(bin/poollab bin/poollabd)
libraries=(lib/libpoollab-shim.so lib/libslow-scandir.so lib/libpoollab.a lib/poollab-exercise.flags)
completion=share/bash-completion/completions

# manual PAGE SUMMARY PROGRAM [COMMAND]
manual() {
  help2man --no-info --name "$2" --help-option "${4:-} --help" "$BUILD/bin/$3" |
    sed "s/^$3 \\\\-/$1 \\\\-/" >"$root/share/man/man1/$1.1"
}

uninstall() {
  local file
  for file in "${programs[@]}" "${libraries[@]}" "$completion"/poollab{,d}; do rm -f "$root/$file"; done
  rm -f "$root"/share/man/man1/poollab{,d,-*}.1
  rm -rf "$root/share/poollab" "$root/include/poollab"
}

install_all() {
  local file command summary
  for file in "${programs[@]}"; do install -D -m 755 "$BUILD/$file" "$root/$file"; done
  for file in "${libraries[@]}"; do install -D -m 644 "$BUILD/$file" "$root/$file"; done
  install -D -m 644 client/completion.bash "$root/$completion/poollab"
  ln -sfn poollab "$root/$completion/poollabd"

  # The source comes too: the guides point into it, and the exercises include its headers.
  mkdir -p "$root/share/poollab" "$root/include/poollab" "$root/share/man/man1"
  tar -c --exclude labs/work --mode u+rw,go=rX README.md labs daemon shim client |
    tar -x --no-same-owner -C "$root/share/poollab"
  ln -sfn ../../share/poollab/daemon "$root/include/poollab/daemon"

  manual poollabd 'serve subset-sum and readdir requests from io_uring and worker pools' poollabd
  manual poollab 'client, latency shim and labs on thread pool starvation' poollab
  "$BUILD/bin/poollab" --help | sed -n '/^Commands:/,/^$/s/^  //p' | while read -r command summary; do
    manual "poollab-$command" "$summary" poollab "$command"
  done
}

# The packages that own the libraries that an exercise is linked with.
development_packages() {
  local library
  for library in uring fmt boost_program_options boost_url boost_json; do
    dpkg --search "$(realpath --no-symlinks "$(g++ "-print-file-name=lib$library.so")")"
  done | cut -d: -f1 | paste -sd,
}

deb() {
  local stage=$BUILD/deb/debian/poollab version architecture shared
  rm -rf "$BUILD/deb"
  root=$stage/usr
  install_all
  strip --strip-unneeded "$root"/bin/* "$root"/lib/*.so
  gzip -9n "$root"/share/man/man1/*
  version=$("$root/bin/poollab" --version | cut -d' ' -f2)
  architecture=$(dpkg --print-architecture)
  echo 'Source: poollab' >"$BUILD/deb/debian/control"
  shared=$(cd "$BUILD/deb" && dpkg-shlibdeps -O debian/poollab/usr/bin/* 2>/dev/null | cut -d= -f2-)
  mkdir "$stage/DEBIAN"
  cat >"$stage/DEBIAN/control" <<END
Package: poollab
Version: $version
Architecture: $architecture
Maintainer: The poollab project <poollab@localhost>
Section: education
Priority: optional
Depends: $shared, g++, $(development_packages)
Recommends: nodejs, python3
Description: labs and a latency shim for learning about thread pool starvation
 An io_uring daemon with configurable worker pools, an LD_PRELOAD and seccomp
 shim that slows or fails any program's calls, and twelve graded labs.
END
  dpkg-deb --root-owner-group --build "$stage" "$BUILD/poollab_${version}_$architecture.deb"
}

root=${DESTDIR:-}${PREFIX/#\~\//$HOME/}
case $1 in
  install)
    install_all
    echo "Installed under $root. Begin with: poollab lab 1"
    ;;
  uninstall) uninstall ;;
  deb) deb ;;
esac
