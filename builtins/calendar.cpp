#include "builtins/calendar.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <optional>
#include <vector>

#include "base/unicode.h"

namespace shoal {
namespace {

constexpr int64_t kMillisecondsPerDay = 86'400'000;
constexpr double kMaxTime = 8.64e15;
constexpr std::string_view kWeekdays[] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
constexpr std::string_view kMonths[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }

// These count years and months from March, which puts the leap day last. Days count from 1 March of year 0.
constexpr int64_t kDayOfEpoch = 719'468;
int64_t first_day_of_year(int64_t year) {
  return 365 * year + floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
}
int64_t first_day_of_month(int64_t month) { return (153 * month + 2) / 5; }

std::array<int, 8> split_to_integers(double time) {
  std::array<int, 8> fields;
  std::ranges::transform(split_time(time), fields.begin(), [](double field) { return static_cast<int>(field); });
  return fields;
}

std::string format_year(int year) { return fmt::format("{}{:0{}}", year < 0 ? "-" : "", std::abs(year), 4); }

std::string format_clock(const std::array<int, 8>& fields) {
  return fmt::format("{:02}:{:02}:{:02}", fields[kHour], fields[kMinute], fields[kSecond]);
}

class DateParser {
 public:
  explicit DateParser(std::string_view text) : rest_(text) {}

  // 21.4.1.32. None if the text is not of this form.
  std::optional<double> parse_iso() {
    const int sign = take_sign();
    fields_[kYear] = take_digits(sign ? 6 : 4) * (sign < 0 ? -1 : 1);
    if (take('-')) fields_[kMonth] = take_digits(2) - 1;
    if (take('-')) fields_[kDay] = take_digits(2);
    if (take('T') || take('t')) {
      fields_[kHour] = take_digits(2);
      if (!take_rest_of_clock()) return std::nullopt;
      if (take('Z') || take('z')) offset_ = 0;
      take_offset();
    } else {
      offset_ = 0;
    }
    if (!rest_.empty() || std::isnan(fields_[kYear] + fields_[kMonth] + fields_[kDay])) return std::nullopt;
    return sign < 0 && fields_[kYear] == 0 ? NAN : finish();
  }

  double parse_loosely() {
    while (!rest_.empty()) {
      const char c = rest_[0];
      if (is_ascii_digit(c)) {
        if (!take_number_or_clock()) return NAN;
      } else if (is_ascii_letter(c)) {
        if (!take_word()) return NAN;
      } else if (c == '(') {
        rest_.remove_prefix(std::min(rest_.find(')'), rest_.size() - 1) + 1);
      } else if (!(has_clock_ || offset_) || !take_offset()) {
        is_year_negative_ |= has_month_name_ && numbers_.size() == 1 && rest_.starts_with(" -");
        rest_.remove_prefix(1);
      }
    }
    return assign_numbers() ? finish() : NAN;
  }

 private:
  bool take(char c) { return rest_.starts_with(c) && (rest_.remove_prefix(1), true); }
  int take_sign() { return take('+') ? 1 : take('-') ? -1 : 0; }
  size_t digits_ahead() const { return std::ranges::find_if_not(rest_, is_ascii_digit) - rest_.begin(); }

  // NaN if there are fewer.
  double take_digits(size_t count) {
    if (count == 0 || digits_ahead() < count) return NAN;
    double value = 0;
    for (; count > 0; --count, rest_.remove_prefix(1)) value = value * 10 + (rest_[0] - '0');
    return value;
  }
  double take_number() { return take_digits(digits_ahead()); }

  // From the colon after the hour.
  bool take_rest_of_clock() {
    if (!take(':')) return false;
    fields_[kMinute] = take_number();
    if (take(':')) fields_[kSecond] = take_number();
    if (take('.')) {
      const size_t kept = std::min<size_t>(digits_ahead(), 3);
      fields_[kMillisecond] = take_digits(kept) * (kept == 1 ? 100 : kept == 2 ? 10 : 1);
      take_number();
    }
    return has_clock_ = true;
  }

  // +hh:mm, +hhmm or +h
  bool take_offset() {
    const int sign = take_sign();
    if (sign == 0) return false;
    const size_t digits = digits_ahead();
    const double hours = take_digits(digits > 2 ? digits - 2 : digits);
    const double minutes = digits > 2 || take(':') ? take_number() : 0;
    offset_ = hours < 24 && minutes < 60 ? sign * (hours * 60 + minutes) * kMillisecondsPerMinute : NAN;
    return true;
  }

  bool take_number_or_clock() {
    const double number = take_number();
    if (!rest_.starts_with(':')) {
      numbers_.push_back(number);
      return numbers_.size() <= 3;
    }
    fields_[kHour] = number;
    return !has_clock_ && take_rest_of_clock();
  }

  // Words before the first number are ignored, like the name of the day.
  bool take_word() {
    std::string word;
    for (; !rest_.empty() && is_ascii_letter(rest_[0]); rest_.remove_prefix(1))
      word += static_cast<char>(word.empty() ? rest_[0] & ~0x20 : rest_[0] | 0x20);
    if (const auto* month = std::ranges::find(kMonths, word.substr(0, 3)); month != std::end(kMonths)) {
      fields_[kMonth] = static_cast<double>(month - kMonths);
      return has_month_name_ = true;
    }
    if (has_clock_ && (word == "Am" || word == "Pm")) {
      if (fields_[kHour] > 12) return false;
      fields_[kHour] = std::fmod(fields_[kHour], 12) + (word == "Pm" ? 12 : 0);
      return true;
    }
    constexpr std::pair<std::string_view, int> kZones[] = {{"Z", 0},    {"Ut", 0},   {"Utc", 0},  {"Gmt", 0},
                                                           {"Edt", -4}, {"Est", -5}, {"Cdt", -5}, {"Cst", -6},
                                                           {"Mdt", -6}, {"Mst", -7}, {"Pdt", -7}, {"Pst", -8}};
    for (const auto& [name, hours] : kZones) {
      if (word != name) continue;
      offset_ = hours * 60 * kMillisecondsPerMinute;
      return true;
    }
    return numbers_.empty() || (word == "T" && !has_clock_);
  }

  // Year, month, day if the first cannot be a day; otherwise month, day, year. As in other engines, the year may be
  // left out, and is then 2001.
  bool assign_numbers() {
    if (numbers_.empty()) return false;
    const bool has_year_first = numbers_[0] < 1 || numbers_[0] > 31;
    std::vector<DateField> order = has_year_first ? std::vector{kYear, kMonth, kDay} : std::vector{kMonth, kDay, kYear};
    if (has_month_name_) std::erase(order, kMonth);
    if (numbers_.size() > order.size()) return false;
    fields_[kYear] = 2001;
    for (size_t i = 0; i < numbers_.size(); ++i) fields_[order[i]] = numbers_[i] - (order[i] == kMonth ? 1 : 0);
    if (is_year_negative_)
      fields_[kYear] = -fields_[kYear];
    else if (fields_[kYear] < 100)
      fields_[kYear] += fields_[kYear] < 50 ? 2000 : 1900;
    return true;
  }

  double finish() const {
    const bool is_midnight = fields_[kHour] == 24 && fields_[kMinute] + fields_[kSecond] + fields_[kMillisecond] == 0;
    const bool is_valid = fields_[kMonth] >= 0 && fields_[kMonth] < 12 && fields_[kDay] >= 1 && fields_[kDay] <= 31 &&
                          (fields_[kHour] < 24 || is_midnight) && fields_[kMinute] < 60 && fields_[kSecond] < 60;
    if (!is_valid) return NAN;
    return clip_time(offset_ ? join_time(fields_) - *offset_ : local_to_utc(join_time(fields_)));
  }

  std::string_view rest_;
  DateFields fields_{0, 0, 1};
  std::optional<double> offset_;
  std::vector<double> numbers_;
  bool has_clock_ = false;
  bool has_month_name_ = false;
  bool is_year_negative_ = false;
};

}  // namespace

DateFields split_time(double time) {
  const int64_t days = floor_divide(static_cast<int64_t>(time), kMillisecondsPerDay);
  const int64_t clock = static_cast<int64_t>(time) - days * kMillisecondsPerDay;
  // 400 years have 146,097 days. The estimate is at most one year too late.
  int64_t year = floor_divide((days + kDayOfEpoch + 2) * 400, 146'097);
  if (first_day_of_year(year) > days + kDayOfEpoch) --year;
  const int64_t day = days + kDayOfEpoch - first_day_of_year(year);
  const int64_t month = (5 * day + 2) / 153;
  const int64_t fields[] = {year + (month >= 10),
                            (month + 2) % 12,
                            day - first_day_of_month(month) + 1,
                            clock / 3'600'000,
                            clock / 60'000 % 60,
                            clock / 1000 % 60,
                            clock % 1000,
                            days + 4 - 7 * floor_divide(days + 4, 7)};
  DateFields result;
  std::ranges::copy(fields, result.begin());
  return result;
}

double join_time(const DateFields& fields) {
  const auto whole = [&](DateField field) { return std::trunc(fields[field]); };
  const double months_since_march = whole(kYear) * 12 + whole(kMonth) - 2;
  if (!(std::fabs(months_since_march) < 1e9)) return NAN;
  const int64_t year = floor_divide(static_cast<int64_t>(months_since_march), 12);
  const int64_t month = static_cast<int64_t>(months_since_march) - 12 * year;
  const double day =
      static_cast<double>(first_day_of_year(year) + first_day_of_month(month) - kDayOfEpoch) + whole(kDay) - 1;
  const double clock = whole(kHour) * 3'600'000 + whole(kMinute) * 60'000 + whole(kSecond) * 1000 + whole(kMillisecond);
  const double time = day * kMillisecondsPerDay + clock;
  return std::isfinite(time) ? time : NAN;
}

double clip_time(double time) { return std::fabs(time) <= kMaxTime ? std::trunc(time) + 0.0 : NAN; }

Zone zone_at(double time) {
  const auto seconds = static_cast<time_t>(std::floor(time / 1000));
  tm local{};
  if (!localtime_r(&seconds, &local)) return {0, "UTC"};
  return {static_cast<double>(local.tm_gmtoff) * 1000, local.tm_zone};
}

double local_to_utc(double local_time) {
  if (!(std::fabs(local_time) <= kMaxTime + kMillisecondsPerDay)) return NAN;
  const double before = zone_at(local_time - kMillisecondsPerDay).offset;
  const double after = zone_at(local_time - before).offset;
  return local_time - (after != before && zone_at(local_time - after).offset == after ? after : before);
}

std::string format_iso_date(double time) {
  const auto fields = split_to_integers(time);
  const int year = fields[kYear];
  return fmt::format("{}-{:02}-{:02}T{}.{:03}Z",
                     year >= 0 && year <= 9999 ? format_year(year) : fmt::format("{:+07}", year), fields[kMonth] + 1,
                     fields[kDay], format_clock(fields), fields[kMillisecond]);
}

std::string format_utc_date(double time) {
  const auto fields = split_to_integers(time);
  return fmt::format("{}, {:02} {} {} {} GMT", kWeekdays[fields[kWeekday]], fields[kDay], kMonths[fields[kMonth]],
                     format_year(fields[kYear]), format_clock(fields));
}

// 21.4.4.41.2 DateString
std::string format_local_day(double time) {
  const auto fields = split_to_integers(time + zone_at(time).offset);
  return fmt::format("{} {} {:02} {}", kWeekdays[fields[kWeekday]], kMonths[fields[kMonth]], fields[kDay],
                     format_year(fields[kYear]));
}

// 21.4.4.41.1 TimeString, 21.4.4.41.3 TimeZoneString
std::string format_local_time(double time) {
  const Zone zone = zone_at(time);
  const auto minutes = static_cast<int>(std::fabs(zone.offset) / kMillisecondsPerMinute);
  return fmt::format("{} GMT{}{:02}{:02} ({})", format_clock(split_to_integers(time + zone.offset)),
                     zone.offset < 0 ? '-' : '+', minutes / 60, minutes % 60, zone.abbreviation);
}

double parse_date(std::string_view text) {
  const std::optional<double> time = DateParser(text).parse_iso();
  return time ? *time : DateParser(text).parse_loosely();
}

}  // namespace shoal
