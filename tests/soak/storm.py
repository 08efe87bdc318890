"""Kill parts of an installation while pull requests are weighed, then see what became of each.

The seed fixes what is pushed, who is killed and after how long. It cannot fix what the victim is
doing just then.
"""

import collections
import http.client
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from tests.forges.fixtures import connect
from tests.forges.github import GitHub
from tests.forges.project import Project
from tests.forges.stand_in import BOT, Review
from tests.service import eventually
from tests.soak.installation import LEASE_SECONDS, Installation
from tests.support import Repository
from tests.system import loops

PATIENCE = 600
MAX_BACKLOG = 2
TURNS = 100_000

FILES = {**loops.FILES, **loops.turns(TURNS)}
CHANGES = {
    "regressed": lambda mark: {
        "main.c": loops.MAIN.replace("    return 0;", f"    spin({TURNS + mark});\n    return 0;")},
    "improved": lambda mark: loops.turns(TURNS // 4 + mark),
    "unchanged": lambda mark: {"README": f"Spins, as change {mark} says.\n"},
}


class Storm:
    def __init__(self, installation, forge, seed):
        self.installation, self.forge, self.random = installation, forge, random.Random(seed)
        self.repository = Repository(installation.folder / "repository")
        self.repository.commit(FILES)
        installation.server.add_project("demo", self.repository.path)
        connect(installation.server, forge)

        self.expected = collections.defaultdict(list)  # The verdicts of each review's revisions.
        self.tally = collections.Counter()
        self.announcements, self.announcer = [], ThreadPoolExecutor(1)
        self.is_posting, self.may_answer = threading.Event(), threading.Event()
        self.may_answer.set()
        forge.after = self.hold_answer

    def hold_answer(self, request):
        if request.method != "GET" and not self.may_answer.is_set():
            self.is_posting.set()
            self.may_answer.wait(PATIENCE)

    def announce(self, review):
        """Sends the event until it is taken, as somebody at the forge would."""
        def is_taken():
            try:
                reply = self.forge.tell(review)
            except (OSError, http.client.HTTPException):
                return False
            assert reply.status in (200, 503), reply.body
            return reply.status == 200

        eventually(is_taken, PATIENCE, pause=0.1)

    def has_verdict(self, review):
        states = self.forge.statuses.get(review.heads[-1])
        return states and states[-1]["state"] != "pending"

    def backlog(self):
        return sum(not self.has_verdict(review) for review in self.forge.reviews.values())

    def push(self):
        """Opens a review, or adds a revision to one whose verdict is in."""
        verdict = self.random.choice(sorted(CHANGES))
        old = self.forge.reviews.get(self.random.randint(1, 4 * len(self.expected) + 1))
        review = old if old and self.has_verdict(old) else Review(len(self.expected) + 1, "alice")

        self.tally["revisions"] += 1
        self.repository.git("checkout", "-q", "--detach", "main")
        head = self.repository.commit(CHANGES[verdict](self.tally["revisions"]))
        self.repository.git("update-ref", f"refs/pull/{review.number}/head", head)
        self.repository.git("checkout", "-q", "main")

        self.expected[review.number].append(verdict)
        review.heads.append(head)
        review.updated = time.time()
        self.forge.reviews[review.number] = review
        self.announcements.append(self.announcer.submit(self.announce, review))

    def time_one_revision(self):
        start = time.monotonic()
        self.push()
        eventually(lambda: self.backlog() == 0, PATIENCE)
        return time.monotonic() - start

    def strike(self, pace):
        """`pace` is how long a revision takes, so that kills fall in each of its steps."""
        victim = self.random.choice(self.installation.victims)
        delay, in_mid_post = self.random.uniform(0, pace), self.random.random() < 0.3
        outage = self.random.choices([0, 0.5, LEASE_SECONDS + 1], [12, 6, 1])[0]

        eventually(lambda: self.backlog() <= MAX_BACKLOG, PATIENCE)
        self.push()

        # Chance alone would seldom hit the moment between a post and its answer.
        if in_mid_post:
            self.is_posting.clear()
            self.may_answer.clear()
            self.tally["kills in mid-post"] += self.is_posting.wait(pace)
        else:
            time.sleep(delay)

        restart = self.installation.kill(victim)
        self.tally[f"kills of the {victim}"] += 1
        self.may_answer.set()
        time.sleep(outage)
        restart()

    def settle(self):
        for announcement in self.announcements:
            announcement.result()
        eventually(lambda: self.backlog() == 0, PATIENCE, pause=0.1)

        project = Project(self.installation.server)
        unsent = "SELECT count(*) FROM outbox WHERE ended_at IS NULL AND kind <> 'poll'"
        eventually(lambda: project.server.sql(unsent) == "0", PATIENCE, pause=0.2)
        assert project.deliveries("failed") == []

    def check_revision(self, revision, verdict):
        report = self.installation.server.admin.get(f"/revisions/{revision['id']}/report")
        was_lost = "lost 10 times" in (report.get("reason") or "")
        assert revision["state"] == "done" and revision["verdict"] == report["verdict"], revision
        assert report["verdict"] == ("inconclusive" if was_lost else verdict), report
        self.tally["reports"] += 1
        self.tally["revisions lost ten times"] += was_lost

    def check_review(self, review):
        path = f"/projects/demo/revisions?review={review.number}"
        revisions = self.installation.server.admin.get(path)["revisions"][::-1]
        assert [revision["head"] for revision in revisions] == review.heads, revisions
        for revision, verdict in zip(revisions, self.expected[review.number]):
            self.check_revision(revision, verdict)

        comments = [comment.text for comment in review.comments if comment.user == BOT]
        assert len(comments) == 1 and f"Revision {len(revisions)}" in comments[0], comments
        assert f"**{revisions[-1]['verdict'].capitalize()}" in comments[0], comments
        assert len(review.notes) <= self.expected[review.number].count("regressed"), review.notes

        passes = revisions[-1]["verdict"] in ("improved", "unchanged")
        assert (self.forge.statuses[review.heads[-1]][-1]["state"] == "success") == passes
        self.tally["reviews with one comment"] += 1

    def check(self):
        for review in self.forge.reviews.values():
            self.check_review(review)

        sql = self.installation.server.sql
        assert sql("SELECT count(*) FROM reports") == str(self.tally["revisions"])
        self.tally["attempts lost"] = int(sql("SELECT sum(lost_attempts) FROM jobs"))


def weather(folder, postgres, seed, kills, show=lambda tally: None):
    """Returns the tally. Without `postgres` it runs on SQLite."""
    with GitHub() as forge, Installation(folder, postgres) as installation:
        storm = Storm(installation, forge, seed)
        pace = storm.time_one_revision()
        for _ in range(kills):
            storm.strike(pace)
            show(storm.tally)

        storm.settle()
        storm.check()
        return storm.tally
