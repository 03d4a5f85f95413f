# Sourced after jdk.sh by the eddy command, in the checkout and in the archive.

# Inputs above the first size in all repay the optimizing compiler; above the second, the warm-up of SIMD, and
# linking io_uring, too.
optimize_above_kib=$((8 * 1024))
simd_above_kib=$((256 * 1024))

# The JVM logs to standard output, as it would about a cache that it cannot use; results go there.
java=("$JAVA_HOME/bin/java" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:+UseSerialGC -XX:-UsePerfData
  --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow)
if [[ -n ${TMPDIR:-} && -d $TMPDIR ]]; then java+=(-Djava.io.tmpdir="$TMPDIR"); fi

# Between those sizes, compiling takes longer than the work itself. So methods wait until they are hotter, a loop is seldom
# compiled both while it runs and for its next call, C1 inlines less, and C2 spends less on each loop.
short_run=(-XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=2 -XX:Tier3CompileThreshold=4000
  -XX:Tier3BackEdgeThreshold=10000 -XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=2
  -XX:Tier4CompileThreshold=100000 -XX:Tier4BackEdgeThreshold=400000
  -XX:C1InlineStackLimit=0 -XX:C1MaxInlineSize=6
  -XX:LoopOptsCount=5 -XX:LoopMaxUnroll=4 -XX:-UseSuperWord -XX:-UseProfiledLoopPredicate)

# Parquet's decoded pages outlive one collection. With room for them, they are not promoted, and the heap stays small.
busy_heap=(-XX:NewRatio=1 -XX:SurvivorRatio=2)
if [[ $OSTYPE == linux* ]]; then busy_heap+=(-XX:+UseTransparentHugePages); fi

# Copies its input but for the warning about incubator modules, which the JDK has no switch for.
drop_incubator_warning() {
  local line
  trap '' INT
  while IFS= read -r line; do
    [[ $line == 'WARNING: Using incubator modules: '* ]] && exec cat
    printf '%s\n' "$line"
  done
  printf '%s' "$line"
}

# In the C locale the JVM would turn every argument's non-ASCII bytes into question marks.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

# Puts app.jar in folder $1, by a rename, so that a program already running keeps the one that it opened. It is an upgraded
# copy of jar $3, which class path $2 holds, and it may name libraries. Then records the classes that a query loads in
# app.aot, which later starts map in. Eddy runs without that cache too.
install_quick_start() {
  local folder=$1 classes=$2 jar=$3 quick=("${java[@]}" -XX:TieredStopAtLevel=1)
  shift 3
  rm -f "$folder/app.aot"
  "${quick[@]}" -cp "$classes" dev.eddy.cli.JarUpgrade "$jar" "$folder/next.jar" "$@" >"$folder/training.log" 2>&1 ||
    cp -f "$jar" "$folder/next.jar"
  mv -f "$folder/next.jar" "$folder/app.jar"
  # With the training's profiles, the optimizing compiler would take seconds over branches that a query never takes.
  if "${quick[@]}" -XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining \
    -XX:AOTCacheOutput="$folder/next.aot" -cp "$folder/app.jar" dev.eddy.cli.Training \
    >>"$folder/training.log" 2>&1 && [[ -f $folder/next.aot ]]; then
    mv -f "$folder/next.aot" "$folder/app.aot"
  fi
}

# Adds to $inputs the files that SQL text $1 seems to read. A text such as '/' is seldom a path, so a folder or a glob counts only
# after FROM or JOIN.
add_paths_in_sql() {
  local parts i
  IFS="'" read -rd '' -a parts <<<"$1" || true
  for ((i = 1; i < ${#parts[@]}; i += 2)); do
    if [[ -f ${parts[i]} || ${parts[i - 1]} =~ ([Ff][Rr][Oo][Mm]|[Jj][Oo][Ii][Nn])[[:space:]]*$ ]]; then add_path "${parts[i]}"; fi
  done
}

# Adds to $inputs a file, a folder, or what a glob matches.
add_path() {
  local path=$1 match
  if [[ $path == '~/'* ]]; then path=${HOME:-}/${path:2}; fi
  if [[ -f $path || -d $path ]]; then
    inputs+=("$path")
  elif [[ $path == *[*?[]* ]]; then
    while IFS= read -r match; do inputs+=("$match"); done < <(compgen -G "$path")
  fi
}

# Finds the inputs among the arguments of `sql`. Sets $open_ended if a shell or a pipe will give the statement.
add_sql_inputs() {
  local argument option previous=
  open_ended=true
  for argument in "$@"; do
    option=$previous previous=$argument
    if [[ $argument == --table=* || $argument == --file=* ]]; then option=${argument%%=*} argument=${argument#*=}; fi
    case $option in
      --table) add_path "${argument#*=}" ;;
      -f | --file)
        [[ -f $argument && -r $argument ]] || continue
        open_ended=
        # An apostrophe in a comment would pair with the next quote.
        add_paths_in_sql "$(LC_ALL=C tr -d '\0' <"$argument" | LC_ALL=C sed 's/--.*//')"
        ;;
      *) if [[ $argument == *[[:space:]]* ]]; then open_ended= && add_paths_in_sql "$argument"; fi ;;
    esac
  done
}

# Becomes the JVM. The array $program names what it runs, and $aot_cache a cache of its classes, if there is one.
launch() {
  # Java cannot tell which of its streams is a terminal, nor how wide. A width of 0 stands for a file or a pipe.
  for stream in 1:stdout 2:stderr; do
    columns=0
    if [[ -t ${stream%:*} ]]; then
      { size=$(stty size <&3 2>/dev/null) || true; } 3>&"${stream%:*}"
      for columns in "${COLUMNS:-}" "${size#* }" 80; do [[ $columns =~ ^[1-9][0-9]{0,5}$ ]] && break; done
    fi
    java+=("-Deddy.${stream#*:}.columns=$columns")
  done
  if [[ -f /dev/stdout ]]; then java+=(-Deddy.stdout.file=true); fi

  inputs=() open_ended=
  if [[ ${1:-} == sql ]]; then
    add_sql_inputs "${@:2}"
  else
    for argument in "$@"; do
      if [[ $argument != -* && (-f $argument || -d $argument) ]]; then inputs+=("$argument"); fi
    done
  fi
  input_kib=0
  if ((${#inputs[@]})); then
    total=$(du -skcH -- "${inputs[@]}" 2>/dev/null) || true
    if [[ ${total##*$'\n'} =~ ^[0-9]+ ]]; then input_kib=${BASH_REMATCH[0]}; fi
  fi

  # The size of what lies at a URL is not known yet.
  if [[ $* =~ (s3|https?):// ]]; then open_ended=true; fi

  if ((input_kib > simd_above_kib)) || [[ ${1:-} == demo || -n $open_ended ]]; then
    java+=(-Deddy.largeInput=true "${busy_heap[@]}")
  elif ((input_kib > optimize_above_kib)); then
    java+=("${short_run[@]}" "${busy_heap[@]}")
  else
    java+=(-XX:TieredStopAtLevel=1)
  fi
  if ((input_kib > simd_above_kib)); then
    # The cache is of no use here: it holds another set of modules.
    java+=(--add-modules=jdk.incubator.vector)
    exec 2> >(drop_incubator_warning >&2)
  elif [[ -f $aot_cache ]]; then
    java+=(-XX:AOTCache="$aot_cache")
  fi

  set -f
  exec "${java[@]}" ${EDDY_JAVA_OPTS:-} "${program[@]}" "$@"
}
