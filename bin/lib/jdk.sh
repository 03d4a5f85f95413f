# Sourced by the scripts in bin/ and .ci/. Starts no process where it can help it: bin/eddy runs it every time.

eddy_root=${BASH_SOURCE[0]%/*}/../..
eddy_root=$(CDPATH='' cd -- "$eddy_root" && pwd -P)

die() {
  echo "eddy: $1" >&2
  exit 1
}

# Succeeds if $1 is a JDK of release 25, or with $2 = later, of any release from 25 on. A script that compiles
# nothing sets jdk_tool=java, and so takes a runtime too.
is_jdk() {
  local line
  [[ -x $1/bin/${jdk_tool:-javac} && -r $1/release ]] || return 1
  while IFS= read -r line; do
    if [[ $line =~ ^JAVA_VERSION=\"([0-9]+) ]]; then
      [[ ${BASH_REMATCH[1]} -eq 25 || ($2 == later && ${BASH_REMATCH[1]} -gt 25) ]]
      return
    fi
  done <"$1/release"
  return 1
}

# Prints the home of the java on the PATH, behind any links.
jdk_on_path() {
  local java
  java=$(command -v java) && java=$(readlink -f "$java" 2>/dev/null) && echo "${java%/bin/java}"
}

# Exports JAVA_HOME, or fails. A JDK 25 wins over a later one, which Error Prone may not know.
find_jdk() {
  local on_path='' releases home user=${HOME:-}
  is_jdk "${JAVA_HOME:-}" exact || on_path=$(jdk_on_path) || true
  for releases in exact later; do
    for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
      {,"$user"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
      {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
      "${SDKMAN_DIR:-$user/.sdkman}"/candidates/java/* "$user"/.jdks/* "$user"/.asdf/installs/java/* \
      "$user"/.local/share/mise/installs/java/* "$user"/.cache/eddy/jdk/lib/jvm; do
      if is_jdk "$home" "$releases"; then
        export JAVA_HOME=$home
        return 0
      fi
    done
  done
  return 1
}

require_jdk() {
  find_jdk || die "no JDK 25 found: install one from https://adoptium.net (or 'sdk install java 25-tem'), or point JAVA_HOME at it"
}

require_maven() {
  command -v mvn >/dev/null || die "Maven is needed to build: install 3.8.7 or later ('apt install maven', 'brew install maven')"
}

# Prints the flags that a JVM needs to run Spark.
spark_jvm_args() {
  sed -n 's|.*<eddy.spark.jvmArgs>\(.*\)</.*|\1|p' "$eddy_root/pom.xml"
}
