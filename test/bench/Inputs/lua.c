// Lua, built from its 32 files: tables, strings, closures and method calls.
#include "lauxlib.h"
#include "lualib.h"

static const char script[] =
    "local function tree(depth)\n"
    "  return depth == 0 and {} or {tree(depth - 1), tree(depth - 1)}\n"
    "end\n"
    "local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end\n"
    "local Account = {}\n"
    "Account.__index = Account\n"
    "function Account:pay(amount) self.balance = self.balance + math.floor(amount) end\n"
    "local sum = 0\n"
    "for round = 1, 30 do\n"
    "  sum = sum + size(tree(12))\n"
    "  local words, counts = {}, {}\n"
    "  for i = 1, 4000 do words[i] = string.format('w%d', i * 7919 % 1009) end\n"
    "  table.sort(words, function(a, b) return a < b end)\n"
    "  for word in table.concat(words, ' '):gmatch('%w+') do counts[word] = (counts[word] or 0) + 1 end\n"
    "  local account = setmetatable({balance = 0}, Account)\n"
    "  for _ = 1, 20 do\n"
    "    for word, count in pairs(counts) do account:pay(count * #word:upper() / 2) end\n"
    "  end\n"
    "  sum = sum + account.balance\n"
    "end\n"
    "print(sum)\n";

int main(void) {
  lua_State *state = luaL_newstate();
  luaL_openlibs(state);
  return luaL_dostring(state, script);
}
