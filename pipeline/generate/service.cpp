#include "generate/service.hpp"

#include <algorithm>
#include <cstdlib>

namespace spritebake::generate {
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

std::string Service::download(const std::string& url) { return fetch({url}); }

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
