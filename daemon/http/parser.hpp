// Beast's parser with every callback doing nothing, so that a user overrides only what it needs.
#pragma once

#include <boost/beast/http/basic_parser.hpp>
#include <string_view>

namespace poollab {

template <bool is_request>
class Parser : public boost::beast::http::basic_parser<is_request> {
 public:
  using Error = boost::beast::error_code;

  // Parses as much as it can and drops that from `bytes`. Running out of bytes is not an error.
  Error feed(std::string_view& bytes) {
    Error error;
    this->eager(true);
    while (!error && !bytes.empty() && !this->is_done()) {
      bytes.remove_prefix(this->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error));
    }
    return error == boost::beast::http::error::need_more ? Error() : error;
  }

 protected:
  using Text = boost::beast::string_view;
  using Field = boost::beast::http::field;
  using Verb = boost::beast::http::verb;

  virtual void on_request_line(std::string_view /*method*/, std::string_view /*target*/,
                               int /*version*/) {}
  virtual void on_status(int /*status*/) {}
  virtual void on_field(Field field, Text name, std::string_view value) = 0;
  virtual void on_body(std::string_view bytes) = 0;

 private:
  void on_request_impl(Verb, Text method, Text target, int version, Error&) final {
    on_request_line(method, target, version);
  }
  void on_response_impl(int status, Text, int, Error&) final { on_status(status); }
  void on_field_impl(Field field, Text name, Text value, Error&) final {
    if (!this->is_header_done()) on_field(field, name, value);  // a trailer is not a header
  }
#if BOOST_VERSION >= 109000
  void on_trailer_field_impl(Field, Text, Text, Error&) final {}
#endif
  void on_header_impl(Error&) final {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, Error&) final {}
  std::size_t on_body_impl(Text bytes, Error&) final {
    on_body(bytes);
    return bytes.size();
  }
  void on_chunk_header_impl(std::uint64_t, Text, Error&) final {}
  std::size_t on_chunk_body_impl(std::uint64_t, Text bytes, Error& error) final {
    return on_body_impl(bytes, error);
  }
  void on_finish_impl(Error&) final {}
};

}  // namespace poollab
