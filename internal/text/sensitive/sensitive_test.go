package sensitive

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const random = "q7Zk2Lw9Xb4Tn6Vd1Hs8Jm3Rc5Yp0FgAe4Ku"

// Each case has its secret between « and ».
var withSecrets = []string{
	"CI pushes with «ghp_" + random + "».", "OPENAI_API_KEY=«sk-proj-" + random + "»", "Use «gyr_" + random + "», please",
	"Deploy with «dp.pt." + random + "abcdefg», then check.", "Linear: «lin_api_" + random + "abcd».", "(«pul-" + strings.Repeat("0a1b2c3d4e", 4) + "»)",
	"curl -H 'Authorization: Bearer «" + random + "»'", "postgres://app:«s3cr3t»@db/app", "redis://:«p@ssw0rd»@cache:6379", `{"api_key": "«` + random + `»"}`,
	"aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + random[:10] + "»",
	"«-----BEGIN RSA PRIVATE KEY-----\n" + strings.Repeat(random+"\n", 50) + "-----END RSA PRIVATE KEY-----»\nThat is it.",
	"-----BEGIN OPENSSH PRIVATE KEY-----\n«" + random + "\n" + random + "»\nand so on",
	"The password is «hunter2».", "my password is «swordfish» and the user is bob", "The password for the staging db is «Tr0ub4dor&3», ok?",
	"The wifi password is \"«blue moon rising»\".", "The passphrase is «correct horse battery staple».", "the password is «correct-horse-battery-staple»",
	"Password: «Winter2026!»", "DB_PASSWORD=«swordfish»", "The admin password was changed to `«opensesame»`.", "password = '«letmein»'", "Das ist gut. The password is «größe99»",
	"Password: «swordfish»", "user: bob, pw: «Swordfish».", "**Password:** «swordfish»", "Log in as bob with password «hunter2», then wait.", "mysql --password «s3cr3t» db",
	"Das Passwort für den Server ist «Sommer2026».", "Kennwort: «sonnenblume»", "Le mot de passe est «azerty123».", "La contraseña es \"«girasol»\".",
	"Пароль: «подсолнух»", "数据库密码是«abc123»，请保存。", "パスワードは«hunter2»です。",
}

func TestSecretsAreMasked(t *testing.T) {
	for _, marked := range withSecrets {
		before, rest, _ := strings.Cut(marked, "«")
		secret, after, _ := strings.Cut(rest, "»")
		if got, want := Mask(before+secret+after), before+Masked+after; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOrdinaryTextIsKept(t *testing.T) {
	for _, s := range []string{
		"The password is stored in Vault.", "The password is wrong.", "The password is in 1Password.", "The password is $DB_PASSWORD.", "The password is 12 characters long.",
		"The password is case-sensitive.", "The password is auto-generated.", "password: string", "password = os.Getenv(\"PW\")", "password := req.Password", "Password: <your password>",
		"The password is required for sudo.", "The password is `DB_PASSWORD` in .env", "if password == other {", "password: \"Enter the password here\"", "The password is never logged.",
		"Set API_KEY=your_api_key_here", "Use postgres://user:password@localhost/app", "postgres://postgres:postgres@localhost:5432/app", "See http://localhost:8080/users/@me",
		"Sourcegraph shows commit 3f786850e387550fdab836ed7e6dc881de23001b.", "primary_key: 3f786850-e387-550f-dab8-36ed7e6dc881", "Tokens look like ghp_" + strings.Repeat("x", 36),
		"The task-management-dashboard uses sk-learn-compatibility shims.", "Run npm_config_registry_mirror first.", "The API is at api.eu-west-1.example.com, key rotation is monthly.",
		"Password: required", "password: newValue", "Log in with password authentication.", "The --password flag is gone.", "Das Passwort ist falsch.", "密码是8位数字。", "pwd: /home/me",
		"Change the password to argon2id.",
	} {
		if got := Mask(s); got != s {
			t.Errorf("%q became %q", s, got)
		}
	}
}

func TestPrivateTextIsLeftOut(t *testing.T) {
	for s, want := range map[string]string{
		"a <private>b\nc</private>d": "a d", "a<PRIVATE>b<private>c</private>d</Private>e": "ae", "a<private>b": "a",
		"a</private>b": "ab", "a <privateer> b": "a <privateer> b", `a<private why="x">b</private >c`: "ac",
	} {
		if got := WithoutPrivate(s); got != want {
			t.Errorf("%q became %q, want %q", s, got, want)
		}
	}
}

func TestEveryRuleOfGitleaksCompiles(t *testing.T) {
	rules := gitleaksRules()
	if len(rules) < 200 {
		t.Fatalf("read %d rules", len(rules))
	}
	for _, r := range rules {
		if found := r.find("an-ordinary-long-compound-word"); len(r.keywords) == 0 || len(found) > 0 {
			t.Errorf("the rule of %q found %v", r.keywords, found)
		}
	}
}

func TestASecretIsMaskedWhateverSurroundsIt(t *testing.T) {
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"the", "key", "API", "İİİ", "密码", "token:", "\n", "curl", strings.Repeat("long", 40)}), 0, 60)
	rapid.Check(t, func(t *rapid.T) {
		marked := rapid.SampledFrom(withSecrets).Draw(t, "secret")
		s := strings.Join(words.Draw(t, "before"), " ") + "\n" + strings.NewReplacer("«", "", "»", "").Replace(marked) + "\n" + strings.Join(words.Draw(t, "after"), " ")
		secret := marked[strings.Index(marked, "«")+len("«") : strings.Index(marked, "»")]
		if got := Mask(s); strings.Contains(got, secret) || Mask(got) != got {
			t.Fatalf("got %q, and then %q", got, Mask(got))
		}
	})
}

func BenchmarkMask(b *testing.B) {
	s := strings.Repeat("They said the API key rotates monthly, and the token for eu-west-1 is kept in Vault. Nothing else was decided at the meeting on Tuesday. ", 8)
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		Mask(s)
	}
}
