package sweep

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/aas-pinn/aas/experiments/internal/rundir"
)

func TestRunGoesOnExtendsAndRefuses(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a %j $b")
	var last Event
	running, most := 0, 0
	o := Options{Executable: self, Args: []string{"--backend", "tape"}, Jobs: 1000, Progress: func(e Event) {
		if last, running = e, running+1; e.Ended {
			running -= 2
		}
		most = max(most, running)
	}}
	p := planOf("grid: {network.width: [13, 8]}")
	failures := must(p.Run(t.Context(), dir, o))
	equal(t, len(failures), 1)
	equal(t, failures[0].Cause, "exit status 1: unlucky width")
	equal(t, must(p.Pending(dir)), p.Jobs[:1])
	result := resultOf(dir, p.Jobs[1])
	equal(t, result.Name, "rod")
	equal(t, result.Stops, []string{"--threads", "1", "--no-figures", "--quiet", "--backend", "tape"})

	p = planOf("seeds: 2, grid: {network.width: [4, 8]}")
	equal(t, must(p.Run(t.Context(), dir, o)), nil)
	equal(t, [2]int{last.Done, last.Total}, [2]int{4, 4})
	equal(t, most <= runtime.GOMAXPROCS(0), true)
	for i, job := range p.Jobs {
		equal(t, must(rundir.ReadManifest(dir)).Jobs[i], job.Job)
		result := resultOf(dir, job)
		equal(t, [3]int{starts(dir, job), result.Seed, result.Evaluations}, [3]int{1, i / 2, 4 + i%2*4})
	}

	_, err := planOf("seeds: 3, grid: {network.width: [4]}", "network.depth=2").Run(t.Context(), dir, o)
	wantRefusal(t, err, "network.depth")
	equal(t, len(must(rundir.ReadManifest(dir)).Jobs), 4)
	p.Name = "another"
	_, err = p.Run(t.Context(), dir, o)
	wantRefusal(t, err, `"rod"`)
	_, err = p.Run(t.Context(), filepath.Dir(dir), o)
	wantRefusal(t, err, "not a study directory")
}

func TestPoolFitsTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for asked, want := range map[[2]int][2]int{{0, 0}: {8, 1}, {3, 0}: {3, 2}, {0, 3}: {2, 3}, {99, 0}: {8, 1}, {4, 99}: {1, 8}, {2, 1}: {2, 1}} {
		jobs, threads := Options{Jobs: asked[0], Threads: asked[1]}.Pool()
		equal(t, [2]int{jobs, threads}, want)
	}
}

func TestCancelThenResume(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs SIGTERM")
	}
	dir, held, p := t.TempDir(), hold(t), planOf("seeds: 2")
	o := Options{Executable: self, Args: []string{held}, Jobs: 1}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := p.Run(ctx, dir, o)
		ended <- err
	}()
	await(t, "the first job", func() bool { return starts(dir, p.Jobs[0]) == 1 })
	_, err := p.Run(t.Context(), dir, o)
	wantRefusal(t, err, "another process")
	cancel()
	equal(t, errors.Is(<-ended, context.Canceled), true)
	equal(t, resultOf(dir, p.Jobs[0]).Status, rundir.Interrupted)

	check(os.Remove(held))
	equal(t, must(p.Run(t.Context(), dir, o)), nil)
	equal(t, [2]int{resultOf(dir, p.Jobs[0]).Steps, resultOf(dir, p.Jobs[1]).Steps}, [2]int{2, 1})
}

func TestJobsEndWithAKilledSweep(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux signals orphans")
	}
	dir, job := t.TempDir(), planOf("seeds: 1").Jobs[0]
	sweep := exec.CommandContext(t.Context(), self, "sweep", dir, hold(t))
	check(sweep.Start())
	await(t, "the job", func() bool { return starts(dir, job) == 1 })
	check(sweep.Process.Kill())
	_ = sweep.Wait()
	await(t, "its checkpoint", func() bool { return resultOf(dir, job).Status == rundir.Interrupted })
}
