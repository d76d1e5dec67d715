package sweep

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
)

// TestSlurm needs the cluster of .ci/slurm: two CPUs, and arrays of at most four
// tasks. It never submits to anyone's real cluster.
func TestSlurm(t *testing.T) {
	if conf, _ := os.ReadFile(os.Getenv("SLURM_CONF")); !strings.Contains(string(conf), "ClusterName=aas-test") {
		t.Skip("no test cluster; run this under .ci/slurm")
	}
	ctx, dir, held := t.Context(), filepath.Join(t.TempDir(), awkward), hold(t)
	executable := filepath.Join(t.TempDir(), awkward)
	check(os.Symlink(self, executable))
	var s Submission
	o := SlurmOptions{Executable: executable, Args: []string{held}, Partition: "main", Time: "10", Submitted: func(got Submission) { s = got }}
	submit := func(p *Plan, arrays, submitted, queued, finished int) []Failure {
		t.Helper()
		failures := must(p.Submit(ctx, dir, o))
		equal(t, [4]int{len(s.Arrays), s.Submitted, s.Queued, s.Finished}, [4]int{arrays, submitted, queued, finished})
		return failures
	}

	p := planOf("grid: {network.width: [1, 2, 3, 4, 5, 13]}")
	submit(p, 2, 6, 0, 0)
	array := s.Arrays[0]
	submit(p, 0, 0, 6, 0)
	await(t, "two tasks", func() bool { return starts(dir, p.Jobs[0])+starts(dir, p.Jobs[1]) == 2 })
	equal(t, must(slurm(ctx, "squeue", "-h", "-j", array+"_0", "-o", "%P %l %C")), "main 10:00 1\n")

	// Task 0 is pre-empted, task 1 nears its time limit, and task 3 is cancelled before it starts.
	must(slurm(ctx, "scancel", array+"_3"))
	must(slurm(ctx, "scontrol", "update", "JobId="+array+"_1", "TimeLimit=1"))
	must(slurm(ctx, "scontrol", "requeue", array+"_0"))
	await(t, "two checkpoints", func() bool {
		return resultOf(dir, p.Jobs[0]).Status == rundir.Interrupted && resultOf(dir, p.Jobs[1]).Status == rundir.Interrupted
	})
	submit(p, 1, 1, 5, 0)
	check(os.Remove(held))
	check(awaitQueue(ctx, dir))

	o.Wait = true
	failures := submit(p, 1, 1, 0, 5)
	equal(t, len(failures), 1)
	equal(t, failures[0].Cause, "it left the queue unfinished: unlucky width")
	equal(t, must(os.ReadFile(filepath.Join(dir, slurmFolder, array+"_2.log"))), []byte{})

	local := t.TempDir()
	must(p.Run(ctx, local, Options{Executable: self, Args: o.Args}))
	for i, job := range p.Jobs[:5] {
		want := resultOf(local, job)
		if i < 2 {
			want.Steps = 2 // resumed once
		}
		equal(t, resultOf(dir, job), want)
	}

	o.Partition = "nowhere"
	if _, err := p.Submit(ctx, dir, o); err == nil || !strings.Contains(err.Error(), "partition") {
		t.Errorf("a wrong partition gives %v", err)
	}
}

// standInSlurm puts scripts in the place of Slurm's commands. What needs an accounting database cannot be had from the test cluster.
func standInSlurm(t *testing.T, sbatch, squeue string) {
	if runtime.GOOS == "windows" {
		t.Skip("needs bash")
	}
	bin := t.TempDir()
	for name, script := range map[string]string{"scontrol": "echo MaxArraySize = 1001", "sbatch": sbatch, "squeue": squeue} {
		check(os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/bash\n"+script+"\n"), 0o777))
	}
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
}

func TestASweepBeyondTheSubmitLimitSharesTasks(t *testing.T) {
	standInSlurm(t, `
array=${@: -2:1} script=${@: -1}
last=${array#--array=0-}
if test $last -ge 3; then
	echo "sbatch: error: AssocMaxSubmitJobLimit" >&2
	exit 1
fi
for task in $(seq 0 $last); do SLURM_ARRAY_TASK_ID=$task bash "$script"; done
echo 7`, "")
	p, dir := planOf("grid: {network.width: [13, 1, 2, 3, 4, 5, 6, 7]}"), t.TempDir()
	failures := must(p.Submit(t.Context(), dir, SlurmOptions{Executable: self, Args: []string{"absent"}, Wait: true}))
	equal(t, len(failures), 1)
	for _, job := range p.Jobs[1:] {
		equal(t, starts(dir, job), 1)
	}
}

func TestJobsOnAnotherClusterAreNotSubmittedAgain(t *testing.T) {
	t.Setenv("QUEUE", filepath.Join(t.TempDir(), "queue"))
	standInSlurm(t, `name=${@: -3:1}; for task in 0 1; do echo "${name#--job-name=} $task"; done >>"$QUEUE"; echo '7;far'`,
		`test "$1" != --clusters=far || { echo CLUSTER: far; cat "$QUEUE"; }`)
	var got []Submission
	p, dir := planOf("seeds: 2"), t.TempDir()
	for range 2 {
		must(p.Submit(t.Context(), dir, SlurmOptions{Executable: self, Submitted: func(s Submission) { got = append(got, s) }}))
	}
	equal(t, got, []Submission{{Arrays: []string{"7"}, Submitted: 2}, {Queued: 2}})
	equal(t, len(InSlurm(dir)), 2)
}
