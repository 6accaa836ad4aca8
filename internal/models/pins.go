package models

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// pin fixes the content of a default model. A file that differs is refused, so
// that the model's name always means the same weights.
type pin struct {
	model, commit string
	digests       map[string]string // the SHA-256 of each file that Gyrus reads
}

var pins = []pin{
	{DefaultEmbedder, "ffb93f3bd4047442299a41ebb6fa998a38507c52", map[string]string{
		fileConfig:    "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
		fileTokenizer: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
		fileWeights:   "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
		fileWindow:    "948201d8329907aae938fa62f9ceeed53f5694dacc2b87b9f3b78b37ee986529",
		filePooling:   "987f7a67a38fa564c849bb5d277c52ab9088a84368fc0be31a354125aebb12a0",
	}},
	{JudgeBase, "a150876415327c80daeff35ca6f68f5ed8cf5c24", map[string]string{
		fileConfig:    "8d9f07bf7ba54a6fc3b1962483056f94c39dcf188db4cf61843e1c88f94b2342",
		fileTokenizer: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
		fileWeights:   "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9",
	}},
	{SecondJudgeBase, "6f5cf0a2b59cabb106aca4c287eed12e357e90eb", map[string]string{
		fileConfig:  "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
		fileWeights: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
	}},
}

// pinOf returns the pin of a model, which is zero if it has none.
func pinOf(model string) pin {
	if i := slices.IndexFunc(pins, func(p pin) bool { return p.model == model }); i >= 0 {
		return pins[i]
	}
	return pin{}
}

// revision is the commit or branch to download.
func (s source) revision() string {
	if s.name == s.pin.model {
		return s.pin.commit
	}
	return "main"
}

// files lists the files that the source may have, config.json first.
func (s source) files() []string {
	pinned := s.pin.digests
	return slices.DeleteFunc(slices.Concat(requiredFiles, optionalFiles), func(file string) bool { return pinned != nil && pinned[file] == "" })
}

// checkPin refuses a file in dir that is not the pinned one.
func (s source) checkPin(dir, file string) error {
	want := s.pin.digests[file]
	if want == "" {
		return nil
	}
	got, err := fileDigest(filepath.Join(dir, file))
	switch {
	case err != nil || got == want:
		return err
	case s.name != s.pin.model:
		setting := map[string]string{JudgeBase: "GYRUS_NLI", SecondJudgeBase: "GYRUS_SECOND_NLI"}[s.pin.model]
		return fmt.Errorf("its %s is not that of %s, the only model that the judge's adapter fits; unset %s, or point it at a copy of that model", file, s.pin.model, setting)
	}
	return fmt.Errorf("the downloaded %s has the SHA-256 %s, and this version of Gyrus needs %s; check HF_ENDPOINT, or upgrade Gyrus", file, got, want)
}

func fileDigest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return hex.EncodeToString(digest.Sum(nil)), err
}
