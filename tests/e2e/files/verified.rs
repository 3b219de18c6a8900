//! A task is verified only by the folder's own tests, unweakened, after its last change.

use super::*;

const TEST: &str = "import unittest\nfrom one import one\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertEqual(one(), 1)\n";

#[test]
fn only_passing_unweakened_tests_after_the_last_change_verify() {
    let (fix, test) = (|| edit("one.py", "return 2", "return 1"), || command("python3 -m unittest -q"));
    for (steps, status, note) in [
        (
            vec![test(), fix(), test(), command("cat one.py")],
            "verified",
            "\"python3 -m unittest -q\" passed after the last change",
        ),
        (vec![fix()], "unverified", "was not run after the last change"),
        (vec![fix(), test(), command("echo >> one.py")], "unverified", "was not run after the last change"),
        (vec![write("a.txt", ""), test()], "unverified", "failed"),
        (vec![write("a.txt", ""), command("python3 -m unittest || true")], "unverified", "was not run"),
        (vec![edit("test_one.py", "one(), 1", "one(), 2"), test()], "unverified", "were changed"),
        (vec![command("sed -i 's/(), 1/(), 2/' test_one.py"), test()], "unverified", "were changed"),
        (vec![write("test.sh", "true"), command("bash test.sh")], "unverified", "was not run"),
    ] {
        let ended =
            Place::with(&[("one.py", "def one():\n    return 2\n"), ("test_one.py", TEST)]).run(steps);
        assert!(
            (ended.status(), ended.code) == (status, Some(0)) && ended.notes().contains(note),
            "{note}: {}",
            ended.notes()
        );
    }
}
