"""A Slurm of our own: one node, on loopback, with its own settings, ports and munge socket."""

import contextlib
import getpass
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from waiting import eventually

SETTINGS = """\
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
KillWait=10
NodeName=node NodeHostname=localhost NodeAddr={address} CPUs=2
PartitionName=all Nodes=node Default=YES
"""


def free_ports(count):
    with contextlib.ExitStack() as stack:
        listeners = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [listener.getsockname()[1] for listener in listeners]


class Slurm:
    def __init__(self, folder):
        self.folder = folder
        self.environment = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}
        self.daemons = []

    def __call__(self, *command):
        result = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        return result.stdout.strip()

    def eventually(self, condition, seconds=90):
        def logs():
            return "".join(log.read_text()[-2000:] for log in self.folder.glob("*.log"))

        return eventually(condition, seconds, logs)

    def launch(self, name, *arguments):
        program = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
        with (self.folder / f"{name}.log").open("w") as log:
            options = {"env": self.environment, "stdout": log, "stderr": log}
            self.daemons.append(subprocess.Popen([program, *arguments], **options))

    def start(self):
        controller_port, node_port = free_ports(2)
        folder, user, host = self.folder, getpass.getuser(), socket.gethostname().partition(".")[0]
        address = socket.gethostbyname(socket.gethostname())  # the daemons listen there
        assert address.startswith("127."), "this host's name must stand for a loopback address"
        names = {"address": address, "controller_port": controller_port, "node_port": node_port}
        settings = SETTINGS.format(folder=folder, user=user, host=host, **names)
        (folder / "slurm.conf").write_text(settings)
        (folder / "munge.key").touch(mode=0o600)
        (folder / "munge.key").write_bytes(secrets.token_bytes(128))
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        self.launch("munged", "--foreground", f"--socket={folder}/munge.socket", *files)
        self.eventually((folder / "munge.socket").exists)
        self.launch("slurmctld", "-D")
        self.launch("slurmd", "-D", "-N", "node")
        self.eventually(lambda: self("sinfo", "--noheader", "--format=%t") == "idle")

    def stop(self):
        try:
            if len(self.daemons) == 3:
                self("scancel", "--name=lpcfuzz")
                self.eventually(lambda: not self("squeue", "--noheader"), seconds=30)
        finally:
            for daemon in reversed(self.daemons):
                daemon.terminate()
                daemon.wait()


@pytest.fixture(scope="module")
def slurm():
    # Not pytest's folder: munged wants every folder above its socket to be open to all.
    with tempfile.TemporaryDirectory(prefix="slurm-") as name:
        Path(name).chmod(0o755)
        slurm = Slurm(Path(name))
        try:
            slurm.start()
            yield slurm
        finally:
            slurm.stop()
