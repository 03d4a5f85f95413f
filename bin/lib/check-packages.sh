# What `bin/package --check` runs.
set -euo pipefail
source "$(dirname -- "${BASH_SOURCE[0]}")/jdk.sh"
require_jdk
export PATH=$JAVA_HOME/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Fails unless the command prints $1, and nothing else on either stream.
expect() {
  local printed
  printed=$("${@:2}" 2>&1) && [[ $printed == "$1" ]] || die "expected '$1' from ${*:2}, but got '$printed'"
}

# Maven's own warnings are not Eddy's.
mvn() {
  command mvn --batch-mode "$@" >"$work/maven.log" 2>&1 || { cat "$work/maven.log" >&2 && exit 1; }
}

# Prints the manual's blocks of code of language $1 in page $2; or given $3, only that one of them.
blocks() {
  awk -v fence="\`\`\`$1" -v only="${3:-0}" '/^```/ { inside = $0 == fence && (++count == only || !only); next } inside' "$clone/$2"
}

# The clone has what a commit of the working tree would, so a file that is needed and ignored is missed.
origin=(git --git-dir="$work/origin.git" --work-tree="$eddy_root" -c user.name=check -c user.email= -c commit.gpgSign=false)
git init --quiet --bare "$work/origin.git"
(cd "$eddy_root" && "${origin[@]}" add --all && "${origin[@]}" commit --quiet --message 'The working tree')
clone=$work/eddy
git clone --quiet "file://$work/origin.git" "$clone"
"$clone/bin/package" >/dev/null

for jar in "$clone"/{.,integrations}/*/target/release/eddy*-sources.jar; do
  [[ -s ${jar%-sources.jar}-javadoc.jar ]] || die "$jar has no Javadoc beside it"
  for package in $(jar tf "${jar%-sources.jar}-javadoc.jar" | sed -n 's|^[^/]*/\(.*\)/package-summary.html$|\1|p' | tr / .); do
    grep -qx "  package $package" "$clone/fuzz/exports.txt" || die "the Javadoc of $jar shows the internal package $package"
  done
done

mkdir "$work/archive" && cd "$work/archive"
tar xzf "$clone"/target/dist/eddy-*.tar.gz
mv eddy-* 'un packed'
ln -s "$PWD/un packed/bin/eddy" eddy
printf '%s\n' symbol,price,size ACME,9.5,100 ACME,9.75,50 ZORG,3.25,700 ACME,9.25,250 >trades.csv
./eddy convert trades.csv trades.arrow
./eddy convert trades.arrow trades.vortex
expect $'total\n350' ./eddy query trades.vortex --select 'sum(size) AS total' --where "symbol = 'ACME' AND size >= 100"
expect $'n\n10' ./eddy sql "SELECT count(*) AS n FROM 'trades.vortex' JOIN t USING (symbol)" --table t=trades.csv
for _ in {1..120}; do compgen -G 'un packed/cache/*/app.aot' >/dev/null && break || sleep 1; done
compgen -G 'un packed/cache/*/app.aot' >/dev/null || die "the archive made no AOT cache: $(cat 'un packed'/cache/*/training.log)"
# This mode fails if the JVM cannot use the cache.
EDDY_JAVA_OPTS=-XX:AOTMode=on expect $'n\n4' ./eddy query trades.arrow --select 'count(*) AS n'
expect --where bash -c 'source <(./eddy completion); COMP_WORDS=(eddy query --wh) COMP_CWORD=2 COMP_LINE="eddy query --wh"
  compopt() { :; }; _complete_eddy; echo "${COMPREPLY[*]}"'

mkdir "$work/tutorial" && cd "$work/tutorial"
blocks xml docs/tutorial.md >pom.xml
blocks java docs/tutorial.md 1 >Report.java
port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
blocks java docs/tutorial.md 2 | sed "s/8080/$port/" >Server.java
tutorial() (
  eddy() { "$clone/bin/eddy" "$@"; }
  eddy --version >/dev/null
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS
  eval "$(blocks sh docs/tutorial.md | sed "s/8080/$port/; s/^curl/curl --noproxy 127.0.0.1/")" 2>&1 | grep -v '^Wrote trades.vortex'
)
expect "$(blocks text docs/tutorial.md)" tutorial
others=$(ls lib | grep -Ev '^(eddy(-(memory|encodings|io|table|plan))?|RoaringBitmap|jspecify)-[0-9.]+\.jar$' || true)
[[ -z $others ]] || die "the core has gained dependencies: $others"

mkdir "$work/outside" && cd "$work/outside"
cp -r "$clone"/examples/outside/{pom.xml,src} ../tutorial/trades.vortex .
{
  echo 'package example; import dev.eddy.*; import dev.eddy.data.*; import java.nio.file.Path;'
  echo 'public class Readme { public static void main(String[] arguments) {'
  blocks java README.md 1
  echo '}}'
} >src/main/java/example/Readme.java
mvn --quiet compile org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath -DincludeScope=runtime -Dmdep.outputFile=jars
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS
expect 350 java -cp "target/classes:$(<jars)" example.Readme
expect 350 java -p "target/classes:$(<jars)" -m example/example.Readme
expect $'Order[id=1, size=250]\n250' java -cp "target/classes:$(<jars)" example.Orders data
expect $'Order[id=1, size=250]\n250' java -p "target/classes:$(<jars)" -m example/example.Orders data
echo "The archive and the artifacts work outside the checkout."
