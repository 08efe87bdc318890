"""A stand-in for Phorge, with a build plan that Herald runs on each diff."""

import base64
import json
from types import SimpleNamespace
from urllib.parse import parse_qsl

from tests.forges.stand_in import BOT, PAGE, SECRET, TOKEN, USERS, StandIn, commit, sign

REPOSITORY, WRITERS = "PHID-REPO-demo", "PHID-PROJ-writers"


class ConduitError(Exception):
    pass


def phid(user):
    return f"PHID-USER-{user}"


class Phorge(StandIn):
    prefix = "D"
    can_edit = False
    MAX_COMMENT = 65535

    def __init__(self):
        super().__init__()
        self.settings = {"kind": "phabricator", "url": self.url, "repository": "demo",
                         "token": TOKEN}
        self.targets, self.canned = [], {}
        self.push_policy, self.uri_mode = WRITERS, "readwrite"
        self.parents, self.bases, self.patches = {}, {}, {}  # By the review's number.

    def dispatch(self, request):
        form = dict(parse_qsl(request.body.decode()))
        parameters, method = json.loads(form["params"]), request.path.removeprefix("/api/")
        assert (request.method, form["output"]) == ("POST", "json")
        try:
            token = parameters.pop("__conduit__")["token"]
            if token != TOKEN:
                raise ConduitError("ERR-INVALID-AUTH", f'API token "{token}" is not valid.')
            if method in self.canned:
                return self.canned[method]
            result = getattr(self, method.replace(".", "_"))(**parameters)
            return {"result": result, "error_code": None, "error_info": None}
        except ConduitError as error:
            return {"result": None, "error_code": error.args[0], "error_info": error.args[1]}

    def tell(self, review, comment=None, secret=SECRET):
        event = {"object": {"type": "DREV", "phid": f"PHID-DREV-{review.number}"}}
        return self.deliver(
            event, lambda data: {"X-Phabricator-Webhook-Signature": sign(data, secret)})

    def tell_of_push(self, review):
        self.start_build(review.number, len(review.heads))

    def start_build(self, number, version):
        target = SimpleNamespace(phid=f"PHID-HMBT-{len(self.targets)}", status="waiting",
                                 number=number, version=version, artifacts={})
        self.targets.append(target)
        login = base64.b64encode(f"tare:{SECRET}".encode()).decode()
        query = f"?target={target.phid}&diff={100 * number + version}&revision={number}"
        self.deliver(b"", lambda data: {"Authorization": f"Basic {login}"}, query).expect(200)

    def status(self, name, number=1):
        heads = self.reviews[number].heads
        states = [target.status for target in self.targets
                  if target.number == number and heads[target.version - 1] == commit(name)]
        return states and {"waiting": "pending"}.get(states[-1], states[-1]) or None

    def found(self, items, after=None):
        end = int(after or 0) + PAGE
        return {"data": items[end - PAGE:end],
                "cursor": {"after": str(end) if end < len(items) else None}}

    def user_whoami(self):
        return {"phid": phid(BOT), "userName": BOT}

    def user_search(self, constraints):
        return self.found([{"fields": {"username": name, "roles": []}} for name in USERS
                           if phid(name) in constraints["phids"]])

    def project_search(self, constraints):
        is_member = constraints in [{"phids": [WRITERS], "members": [phid("alice")]},
                                    {"slugs": ["guests"], "members": [phid("bob")]}]
        return self.found([{}] if is_member else [])

    def diffusion_repository_search(self, constraints, attachments=()):
        uris = {"uris": [{"fields": {"io": {"effective": self.uri_mode}}}]}
        repository = {"phid": REPOSITORY, "attachments": dict.fromkeys(attachments, uris),
                      "fields": {"policy": {"diffusion.push": self.push_policy}}}
        return self.found([repository] if constraints == {"shortNames": ["demo"]} else [])

    def differential_revision_search(self, constraints, after=None):
        states = {"open": "needs-review", "merged": "published", "closed": "abandoned"}
        return self.found([
            {"id": n, "phid": f"PHID-DREV-{n}", "fields": {
                "title": "Sum faster", "uri": f"{self.url}/D{n}",
                "status": {"value": states[review.state], "closed": review.state != "open"},
                "repositoryPHID": getattr(review, "repository", REPOSITORY),
                "diffPHID": f"PHID-DIFF-{100 * n + len(review.heads)}"}}
            for n, review in self.reviews.items()
            if n in constraints.get("ids", []) or f"PHID-DREV-{n}" in constraints.get("phids", [])
            or review.updated >= constraints.get("modifiedStart", float("inf"))
        ], after)

    def differential_diff_search(self, constraints):
        number = int(constraints["phids"][0].removeprefix("PHID-DIFF-"))
        review = self.reviews[number // 100]
        refs = [{"type": "onto", "name": review.target},
                {"type": "base", "identifier": self.bases.get(review.number, commit("base"))}]
        return self.found([{"id": number,
                            "fields": {"authorPHID": phid(review.author), "refs": refs}}])

    def differential_getrawdiff(self, diffID):
        head = self.reviews[diffID // 100].heads[diffID % 100 - 1]
        usual = f"--- a/sum.c\n+++ b/sum.c\n@@ -1 +1 @@\n-old\n+{head}\n"
        return self.patches.get(diffID // 100, usual)

    def edge_search(self, sourcePHIDs, types):
        assert types == ["revision.parent"]
        return self.found([{"destinationPHID": f"PHID-DREV-{parent}"}
                           for child, parent in self.parents.items()
                           if f"PHID-DREV-{child}" in sourcePHIDs])

    def transaction_search(self, objectIdentifier, after=None):
        return self.found([
            {"id": c.id, "type": "comment", "authorPHID": phid(c.user),
             "comments": [{"content": {"raw": c.text}}] * (1 + (c.updated > c.created))}
            for c in reversed(self.reviews[int(objectIdentifier[1:])].comments)
        ], after)

    def differential_revision_edit(self, objectIdentifier, transactions):
        [transaction] = transactions
        assert transaction["type"] == "comment" and "<details" not in transaction["value"]
        self.add_comment(self.reviews[int(objectIdentifier[1:])], BOT, transaction["value"])
        return {}

    def target(self, name):
        return self.targets[int(name.rsplit("-", 1)[1])]

    def harbormaster_target_search(self, constraints):
        target = self.target(constraints["phids"][0])
        return self.found([{"fields": {"status": {"value": f"target/{target.status}"},
                                       "buildPHID": target.phid.replace("HMBT", "HMBD")}}])

    def harbormaster_createartifact(self, buildTargetPHID, artifactKey, artifactType, artifactData):
        artifacts = self.target(buildTargetPHID).artifacts
        if artifactKey in artifacts:
            raise ConduitError("ERR-CONDUIT-CORE", "#1062: Duplicate entry 'uri-x' for key 'key'")
        artifacts[artifactKey] = artifactData[artifactType]

    def harbormaster_sendmessage(self, receiver, type, unit=(), lint=()):
        target = self.target(receiver)
        if type == "restart":
            assert "HMBD" in receiver
            return self.start_build(target.number, target.version)

        review = self.reviews[target.number]
        for entry in lint:
            assert isinstance(entry["line"], int) and len(entry["code"]) <= 128
            self.add_comment(review, BOT, entry["description"], review.notes, path=entry["path"],
                             line=entry["line"])
        if target.status == "waiting":
            target.status = {"work": "waiting", "pass": "passed", "fail": "failed"}[type]
