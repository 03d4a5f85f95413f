# Sourced after jdk.sh by the scripts that run a module as a program.

# Succeeds if the program in $app was built, with this JDK, from today's sources. Folders count, since
# deleting a file touches its folder.
is_fresh() {
  local built_with
  [[ -d $built && -f $app/stamp ]] && IFS= read -r built_with <"$app/stamp" || return 1
  [[ $built_with == "$JAVA_HOME" && ! $JAVA_HOME/release -nt $app/stamp ]] || return 1
  [[ -z $(find "${sources[@]}" -newer "$app/stamp" -print -quit 2>/dev/null) ]]
}

# Waits for the build lock, which is given up when the calling shell ends. Launchers share one, since
# they share build folders.
lock_build() {
  local owner
  lock=$eddy_root/target/launcher.lock
  mkdir -p "$eddy_root/target" 2>/dev/null && [[ -w $eddy_root/target ]] || die "cannot build: $eddy_root is not writable"
  if command -v flock >/dev/null; then
    exec 9>"$lock"
    flock 9
    return
  fi
  # Without flock (macOS), the lock is a link that names its owner, and is broken if the owner has died.
  until ln -s "$$" "$lock.owner" 2>/dev/null; do
    if owner=$(readlink "$lock.owner") && ! ps -p "$owner" >/dev/null; then rm -f "$lock.owner"; fi
    sleep 0.5
  done
  trap 'rm -f "$lock.owner"' EXIT
}

# Brings module $1 up to date, and says nothing unless the build fails. Sets $built to Maven's output folder,
# and $app to a folder for the launcher's own files. The function $2, if given, runs after each build, before
# anyone else may use the result.
build_app() {
  local module=$1 after_build=${2:-true} pom folder
  app=$eddy_root/$module/target/app
  built=$eddy_root/$module/target/launcher
  sources=("$eddy_root/pom.xml" "$eddy_root"/bin/lib/app.sh "${BASH_SOURCE[1]}")
  for pom in "$eddy_root"/{memory,encodings,io,table,plan,exec,"$module","${module%/*}",integrations/*}/pom.xml; do
    folder=${pom%/*}
    if [[ -d $folder/src/main ]]; then sources+=("$pom" "$folder/src/main"); fi
  done
  is_fresh && return
  require_maven
  (
    lock_build
    is_fresh && exit
    mkdir -p "$app"
    rm -f "$app/stamp"
    # Stamped before the build, so that an edit made during it brings another.
    echo "$JAVA_HOME" >"$app/stamp.next"
    if ! "$eddy_root/bin/mvn" --quiet -Pquick -Dmaven.test.skip -Deddy.target=target/launcher -pl "$module" -am package \
      >"$app/build.log" 2>&1; then
      cat "$app/build.log" >&2
      die "the build failed"
    fi
    "$after_build"
    mv -f "$app/stamp.next" "$app/stamp"
  ) </dev/null
}
