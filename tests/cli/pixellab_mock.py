"""PixelLab on loopback, as its description has it: it checks each request, counts payments and misbehaves on demand."""
import base64
import contextlib
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image

KEY = "mock-key-51c9"
DIRECTIONS = ["south", "east", "north"]
CREATE, WALK = "/create-character-with-4-directions", "/characters/animations"
CREATE_8 = "/create-character-with-8-directions"
EDIT, PORTRAIT = "/edit-animation-v2", "/create-image-pixen"
ALL_DIRECTIONS = [*DIRECTIONS, "west", "south-east", "north-east", "north-west", "south-west"]
TEMPLATES = {"walking-4-frames": 4, "jumping-1": 6, "cross-punch": 3}
PRICES = {CREATE: 1, WALK: 3, EDIT: 20, PORTRAIT: 1}
# What a request for 64 pixels comes back as.
CANVAS = 92


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def figure(side, number, height=40):
    """Frame `number` of a body in the middle of its canvas. Each frame has a mark in a place of its own."""
    image = Image.new("RGBA", (side, side))
    left, top = side // 2 - 8, (side - height) // 2
    image.paste((224, 160, 106, 255), (left, top, left + 16, top + height))
    image.paste((245, 245, 245, 255), (left, top + 12, left + 16, top + 24))
    image.paste((128, 128, 128, 255), (left, top + 24, left + 16, top + 32))
    image.putpixel((left + number, top + height - 1), (20, 20, 20, 255))
    return image


def with_hat(frame):
    edited = frame.copy()
    edited.paste((0, 220, 0, 255), (24, 10, 40, 16))
    return edited


class Handler(BaseHTTPRequestHandler):
    # Connections are kept, because libcurl repeats a request by itself when a kept one is dropped.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.mock.serve(self.path, self.headers, json.loads(content) if content else None)
        if reply is None:
            self.close_connection = True
            return
        status, body = reply
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = answer

    def handle(self):
        with contextlib.suppress(ConnectionError, json.JSONDecodeError):  # the client was killed
            super().handle()

    def log_message(self, *_):
        pass


class Mock:
    def __init__(self):
        # Every request's path; those that were paid for, as (path, body); and what was wrong with any.
        self.requests, self.paid, self.faults = [], [], []
        self.jobs = {}
        # For each character, the directions of each template; and the most jobs that were ever unfinished at once.
        self.moves, self.most_running = {}, 0
        # Called with a path before it is served. It may return a (status, body) to answer instead, at no charge.
        self.before = lambda path: None
        # Called with a path and its (status, body), after any charge. It returns what to send, or None to hang up.
        self.after = lambda path, reply: reply
        self.figure_height = 40
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.mock = self
        self.origin = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.005,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def behave(self):
        self.before, self.after = lambda path: None, lambda path, reply: reply

    def paid_paths(self):
        return [path for path, _ in self.paid]

    def serve(self, full_path, headers, request):
        path = full_path.removeprefix("/v2")
        self.requests.append(path)
        try:
            is_api = full_path.startswith("/v2/")
            assert headers["Authorization"] == (f"Bearer {KEY}" if is_api else None), "the key goes to the API alone"
            return self.before(path) or self.after(path, self.post(path, request) if request else self.get(path))
        except (AssertionError, KeyError, TypeError) as fault:
            self.faults.append(f"{path}: {fault!r}")
            return 422, {"detail": [{"msg": repr(fault)}]}

    def start_job(self, price, response=None):
        name = f"job-{len(self.jobs)}"
        self.jobs[name] = {"polls": 0, "usage": {"type": "generations", "generations": price}, "response": response}
        self.most_running = max(self.most_running, sum(job["polls"] < 2 for job in self.jobs.values()))
        return name

    def post(self, path, request):
        if path != WALK:
            assert 0 < len(request["description"]) <= 2000
            assert set(request["image_size"]) == {"width", "height"}
        reply = {CREATE: self.create, CREATE_8: self.create, WALK: self.walk, EDIT: self.edit,
                 PORTRAIT: self.portrait}[path](request)
        self.paid.append((path, request))
        return 202 if path == EDIT else 200, reply

    def create(self, request):
        assert set(request) == {"description", "image_size"}
        job = self.start_job(PRICES[CREATE])
        return {"background_job_id": job, "character_id": f"made-by-{job}"}

    def walk(self, request):
        assert set(request) == {"character_id", "template_animation_id", "directions"}
        assert request["character_id"].startswith("made-by-job-")
        template, directions = request["template_animation_id"], request["directions"]
        assert template in TEMPLATES and directions and set(directions) <= set(ALL_DIRECTIONS)
        self.moves.setdefault(request["character_id"], {}).setdefault(template, []).extend(directions)
        return {"background_job_ids": [self.start_job(1) for _ in directions], "directions": directions}

    def edit(self, request):
        assert set(request) == {"description", "frames", "image_size", "no_background"} and request["no_background"]
        side = request["image_size"]["width"]
        assert 2 <= len(request["frames"]) <= (16 if side <= 64 else 9 if side <= 80 else 4)
        images = []
        for frame in request["frames"]:
            assert frame["size"] == request["image_size"] and frame["image"]["type"] == "base64"
            image = with_hat(Image.open(io.BytesIO(base64.b64decode(frame["image"]["base64"]))).convert("RGBA"))
            # Results come in either form.
            kind, data = ("rgba_bytes", image.tobytes()) if len(images) % 2 else ("base64", png(image))
            images.append({"type": kind, "width": image.width, "base64": base64.b64encode(data).decode()})
        return {"background_job_id": self.start_job(PRICES[EDIT], {"images": images})}

    def portrait(self, request):
        assert set(request) == {"description", "image_size", "no_background"} and request["no_background"]
        data = base64.b64encode(png(figure(request["image_size"]["width"], 0))).decode()
        return {"image": {"type": "base64", "base64": "data:image/png;base64," + data},
                "usage": {"type": "usd", "usd": 0.25}}

    def get(self, path):
        _, kind, name = (path + "/").split("/")[:3]
        if kind == "balance":
            return 200, {"credits": {"usd": 9.5}, "subscription": {"generations": 412.5}}
        if kind == "files":
            return 200, png(figure(CANVAS, int(name), self.figure_height))
        if kind == "characters":
            def urls(direction, columns):
                return [f"{self.origin}/files/{(5 * ALL_DIRECTIONS.index(direction) + n) % 16}" for n in columns]

            moves = [{"animation_type": template, "directions": [
                {"direction": way, "frames": urls(way, range(1, 1 + TEMPLATES[template]))} for way in directions]}
                for template, directions in self.moves.get(name, {}).items()]
            return 200, {"status": "completed", "animations": moves,
                         "rotation_urls": {way: urls(way, [0])[0] for way in ALL_DIRECTIONS}}
        assert kind == "background-jobs"
        if name not in self.jobs:
            return 404, {"detail": "Job not found"}
        job = self.jobs[name]
        job["polls"] += 1
        if job["polls"] == 1:
            return 200, {"status": "processing", "usage": None}
        return 200, {"status": "completed", "usage": job["usage"], "last_response": job["response"]}
