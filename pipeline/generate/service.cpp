#include "generate/service.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace spritebake::generate {
namespace {

constexpr long connect_seconds = 30;
/// A portrait is drawn while the request waits, and giving up on it loses what was paid.
constexpr long post_seconds = 600;
constexpr long get_seconds = 60;
constexpr long most_redirects = 5;

using HeaderList = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

std::string take_text(char* text) {
  const std::unique_ptr<char, void (*)(void*)> owned(text, curl_free);
  return text == nullptr ? "" : text;
}

/// Empty if the URL is malformed.
std::string url_part(const std::string& url, CURLUPart part) {
  const std::unique_ptr<CURLU, void (*)(CURLU*)> parsed(curl_url(), curl_url_cleanup);
  char* text = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) == CURLUE_OK)
    curl_url_get(parsed.get(), part, &text, 0);
  return take_text(text);
}

bool is_loopback(const std::string& url) {
  const std::string host = url_part(url, CURLUPART_HOST);
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

size_t append_reply(char* bytes, size_t /*one*/, size_t count, void* target) {
  std::string& body = *static_cast<std::string*>(target);
  if (body.size() + count > limits::json_bytes) return 0;
  body.append(bytes, count);
  return count;
}

HeaderList headers_for(const HttpRequest& request) {
  curl_slist* list = nullptr;
  if (!request.token.empty()) list = curl_slist_append(list, ("Authorization: Bearer " + request.token).c_str());
  if (!request.body.empty()) {
    list = curl_slist_append(list, "Content-Type: application/json");
    list = curl_slist_append(list, "Expect:");  // libcurl repeats a request whose expectation is refused
  }
  return {list, curl_slist_free_all};
}

void set_options(CURL* curl, const HttpRequest& request) {
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "spritebake");
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, connect_seconds);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, request.body.empty() ? get_seconds : post_seconds);
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, request.token.empty() ? 1L : 0L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, most_redirects);
  if (is_loopback(request.url)) curl_easy_setopt(curl, CURLOPT_PROXY, "");  // a proxy would see the token
  if (request.body.empty()) return;
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.c_str());
  // 1. We POST on a kept connection. 2. The server charges and hangs up. 3. libcurl takes the connection for one that
  // had gone stale, and POSTs again. It never does so on a new one.
  curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, 1L);
}

bool is_before_sending(CURLcode code) {
  return code == CURLE_COULDNT_RESOLVE_PROXY || code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_CONNECT ||
         code == CURLE_SSL_CONNECT_ERROR || code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
}

}  // namespace

Http::Http() : handle_(curl_easy_init(), curl_easy_cleanup) {
  if (!handle_) throw Error({}, "cannot start libcurl");
}

HttpReply Http::send(const HttpRequest& request) {
  CURL* curl = handle_.get();
  const HeaderList headers = headers_for(request);
  HttpReply reply;
  curl_easy_reset(curl);
  set_options(curl, request);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append_reply);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  const CURLcode code = curl_easy_perform(curl);
  if (code != CURLE_OK) return {.body = curl_easy_strerror(code), .unsent = is_before_sending(code)};
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  return reply;
}

bool is_private_url(const std::string& url) {
  const std::string scheme = url_part(url, CURLUPART_SCHEME);
  return scheme == "https" || (scheme == "http" && is_loopback(url));
}

std::string url_escaped(const std::string& text) { return take_text(curl_easy_escape(nullptr, text.c_str(), 0)); }

namespace {

constexpr size_t most_reason_bytes = 500;

std::string read_key() {
  const char* value = std::getenv("PIXELLAB_API_KEY");
  std::string key = value == nullptr ? "" : value;
  if (key.empty()) throw Error({}, "PIXELLAB_API_KEY is not set", "set it to the API token of your PixelLab account");
  if (!std::ranges::all_of(key, [](char c) { return c > ' ' && c <= '~'; })) {
    throw Error({}, "PIXELLAB_API_KEY holds a space, a line end or another character that no key has");
  }
  return key;
}

Reply parse_reply(std::string body) { return std::make_unique<JsonFile>("PixelLab's reply", std::move(body)); }

bool asks_to_slow_down(const HttpReply& reply) { return reply.status == 429 || reply.status == 529; }

const char* remedy_for(const HttpReply& reply) {
  switch (reply.status) {
    case 401: return "check PIXELLAB_API_KEY";
    case 402: return "add credit to the account; `generate NAME balance` shows what is left";
    case 422: return "check the prompt in the rule";
    default: return "run the command again later";
  }
}

/// A reason is a string, or a list of {"msg": ...}.
void collect_reasons(const Json& value, std::vector<std::string>& reasons) {
  for (const Json& one : value.one_or_many()) {
    if (one.is_string()) reasons.push_back(one.string());
    for (const char* key : {"detail", "error", "message", "msg"}) {
      if (const Json* inner = optional_member(one, key)) collect_reasons(*inner, reasons);
    }
  }
}

}  // namespace

Service::Service(std::string base_url) : base_url_(std::move(base_url)), key_(read_key()) {
  while (base_url_.ends_with('/')) base_url_.pop_back();
}

Reply Service::post(const std::string& path, const std::string& body) {
  HttpReply reply = http_.send({base_url_ + path, key_, body});
  if (reply.is_success()) return parse_reply(std::move(reply.body));
  if (asks_to_slow_down(reply)) throw TryLater({}, describe(reply), remedy_for(reply));
  // A timeout may come from a gateway that has already passed the request on.
  const bool turned_down = reply.status / 100 == 4 && reply.status != 408;
  if (reply.unsent || turned_down) throw Refused({}, describe(reply), remedy_for(reply));
  throw Error({}, describe(reply));
}

Reply Service::get(const std::string& path) { return parse_reply(fetch({base_url_ + path, key_})); }

std::string Service::download(const std::string& url) {
  try {
    return fetch({url});
  } catch (const Unusable& error) {
    throw StaleUrl({}, fmt::format("an image is not at its URL: {}", error.what()));
  }
}

std::string Service::fetch(const HttpRequest& request) {
  HttpReply reply = http_.send(request);
  if (reply.is_success()) return std::move(reply.body);
  if (reply.status == 404) throw Unusable(describe(reply));
  if (reply.status == 0 || reply.status == 423 || reply.status >= 500 || asks_to_slow_down(reply)) {
    throw TryLater({}, describe(reply), remedy_for(reply));
  }
  throw Refused({}, describe(reply), remedy_for(reply));
}

std::string Service::reason_in(const Json& object) const {
  std::vector<std::string> reasons;
  collect_reasons(object, reasons);
  std::string text = reasons.empty() ? "no reason given" : join(reasons, "; ");
  for (size_t at = text.find(key_); at != std::string::npos; at = text.find(key_, at + 1)) {
    text.replace(at, key_.size(), 1, '*');
  }
  return text.substr(0, most_reason_bytes);
}

std::string Service::describe(const HttpReply& reply) const {
  if (reply.status == 0) return (reply.unsent ? "cannot reach the service: " : "no reply came: ") + reply.body;
  std::string text = fmt::format("the service answered {}", reply.status);
  // A gateway's error page is no JSON, and its status says enough.
  Diagnostics().attempt([&] { text += fmt::format(" ({})", reason_in(parse_reply(reply.body)->root())); });
  return text;
}

const Json* optional_member(const Json& object, std::string_view key) {
  const Json* member = object.is_object() ? object.find(key) : nullptr;
  return member == nullptr || member->is_null() ? nullptr : member;
}

std::optional<Cost> usage_in(const Json& reply) {
  const Json* usage = optional_member(reply, "usage");
  if (usage == nullptr) return std::nullopt;
  const auto amount = [&](std::string_view key) {
    const Json* value = optional_member(*usage, key);
    return value != nullptr && value->is_number() ? value->number() : 0;
  };
  const Cost cost{amount("generations"), amount("usd")};
  return cost.generations > 0 || cost.usd > 0 ? std::optional(cost) : std::nullopt;
}

}  // namespace spritebake::generate
