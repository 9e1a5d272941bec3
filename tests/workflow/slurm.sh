#!/usr/bin/env bash
# Run a miniature demo through a real one-node Slurm, with the slurm and the generic profile.
#
#   sudo env PATH="$PWD/.venv/bin:$PATH" tests/workflow/slurm.sh [FOLDER]
#
# It needs Debian's slurm-wlm, munge and iproute2. The cluster lives in namespaces of its own: it
# has only loopback, like a compute node without a network, and leaves no process or setting behind.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
profiles=$here/../../workflow/profiles

if [ "${1:-}" != --inside ]; then
    folder=${1:-$(mktemp -d)}
    mkdir -p "$folder/a project" "$folder/slurm"
    cd "$folder/a project"
    cp "$here/miniature.yaml" config.yaml
    # Snakemake's plugin calls any Slurm that it finds, which without settings would ask DNS.
    echo "ClusterName=none" > ../slurm/slurm.conf
    SLURM_CONF=$PWD/../slurm/slurm.conf whodunk run --until fetch_weights
    exec timeout 3600 unshare --net --uts --mount-proc --pid --kill-child "$here/slurm.sh" --inside
fi

state=$(realpath ../slurm)
hostname localhost # Slurm listens on the address of this name
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, glibc refuses Slurm any IPv4 address
mount --bind "$state" /etc/slurm # job steps drop SLURM_CONF, so only the default path will do
mount -t tmpfs -o mode=755 tmpfs /run
mkdir /run/munge

# Two stand-in GPUs. Slurm hands them out as real ones; torch finds none, and uses the CPU.
cat > "$state/gres.conf" <<END
Name=gpu File=/dev/null
Name=gpu File=/dev/zero
END
cat > "$state/slurm.conf" <<END
ClusterName=whodunk
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state
SlurmdSpoolDir=$state
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
JobCompType=jobcomp/filetxt
JobCompLoc=$state/jobs.log
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000 Gres=gpu:2
PartitionName=main Nodes=localhost Default=YES State=UP
END
mungekey --create --force --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --log-file "$state/munge.log" --seed-file "$state/seed"
slurmctld -c
slurmd -N localhost
timeout 60 sh -c 'until sinfo -h -o %T | grep -qx idle; do sleep 1; done'

# The node claims four cores, whatever this machine has.
run() { whodunk run --max-threads 1 --profile "$profiles/$1" "${@:2}"; }
slurm() { run slurm --slurm-init-seconds-before-status-checks 2 "$@"; }

slurm
grep -r "using GPU" results/logs/detect_players
mv results/tables slurm-tables

run generic --forcerun detect_players
if grep -r "using GPU" results/logs; then exit 1; fi
diff -r slurm-tables results/tables

if grep -E "JobState=(FAILED|CANCELLED|TIMEOUT)|Name=(fetch|render_table)" "$state/jobs.log"; then exit 1; fi
echo "Both profiles made the same tables, in $(wc -l < "$state/jobs.log") Slurm jobs."

echo broken > results/frames/game-2.h5
if slurm --force results/truth/game-2.h5 2> failure.log; then exit 1; fi
grep "Failed: results/frames/game-2.h5 cannot be read" failure.log
echo "The cause of a failure on the node reached the terminal."
