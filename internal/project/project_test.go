package project

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestRemotesHaveOneForm(t *testing.T) {
	for _, address := range []string{
		"git@example.com:Acme/shop.git", "https://me:t0k@n@example.com/acme/shop", "ssh://git@Example.com:2222/acme/shop.git/", "example.com:acme/shop",
	} {
		if got := plainRemote(address, "/code"); got != "example.com/acme/shop" {
			t.Errorf("%s became %s", address, got)
		}
	}
	for _, address := range []string{"/srv/Shop.git", "file:///srv/Shop.git", "../srv/Shop/.git"} {
		if got := plainRemote(address, "/code"); got != "/srv/Shop" {
			t.Errorf("%s became %s", address, got)
		}
	}
}

func TestWorktreesShareAProject(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	setUp := exec.Command("sh", "-ec", `git init -q shop; cd shop; mkdir sub; git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m first
		git worktree add -q ../fix; git remote add backup ../elsewhere; git remote add origin git@example.com:acme/store.git`)
	setUp.Dir = dir
	if output, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, folder := range []string{"shop", "shop/sub", "fix", "shop/.claude/worktrees/deleted"} {
		if p, err := Of(t.Context(), filepath.Join(dir, folder)); err != nil || p.Name != "store" || p.Remote != "example.com/acme/store" || p.Folder != dir+"/shop" {
			t.Errorf("%s: got %+v, %v", folder, p, err)
		}
	}
	if p, err := Of(t.Context(), dir+"/deleted"); err != nil || p.Name != "deleted" || p.Remote != "" {
		t.Errorf("a folder that is gone: got %+v, %v", p, err)
	}
}
