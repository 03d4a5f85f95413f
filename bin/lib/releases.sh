# Sourced after jdk.sh by the scripts that need releases of Vortex's Python package. Each is installed once, into a
# folder of its own under EDDY_ENVIRONMENTS. Needs Python 3.11 or later.

newest=0.97.0
environments=${EDDY_ENVIRONMENTS:-$HOME/.cache/eddy/releases}

install_release() {
  local folder=$environments/$1
  local packages=("vortex-data==$1" pyarrow==27.0.0 numpy==2.4.6 typing_extensions==4.16.0)
  case $1 in
    # It imports a part of substrait that later versions lack.
    0.54.*) packages+=(substrait==0.24.2) ;;
    "$newest") packages+=(duckdb==1.5.5 duckdb-extension-vortex==1.5.5 flatbuffers==26.12.11 pcodec==1.1.0 zstandard==0.26.0) ;;
  esac
  [[ -f $folder/installed && $(<"$folder/installed") == "${packages[*]}" ]] && return
  [[ -x $folder/bin/pip ]] || python3 -m venv "$folder" || return
  "$folder/bin/pip" install --quiet --disable-pip-version-check --no-compile --only-binary :all: "${packages[@]}" || return
  echo "${packages[*]}" >"$folder/installed"
}
