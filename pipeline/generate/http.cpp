#include "generate/http.hpp"

#include <curl/curl.h>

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

}  // namespace spritebake::generate
