const makeClass = () => class Account {
  static #opened = 0;
  #balance = 0;
  constructor() { Account.#open(); }
  static #open() { this.#opened++; }
  static get opened() { return Account.#opened; }
  get #cents() { return this.#balance * 100; }
  set #cents(value) { this.#balance = value / 100; }
  #add(amount) { this.#cents += amount; return this; }
  deposit(amount) { return this.#add(amount).#balance; }
  static owns(object) { return #balance in object && #add in object; }
  static peek(object) { return object?.#balance; }
};
const Account = makeClass();
const Other = makeClass();

const account = new Account();
let balance;
for (let i = 0; i < 300; i++) balance = account.deposit(50);
print(balance, Account.opened, Other.opened, Reflect.ownKeys(account).length);
// expect: 150 1 0 0

// Each evaluation of a class has private names of its own, and they are neither inherited nor trapped.
print([account, new Other(), Object.create(account), new Proxy(account, {})].map(Account.owns).join(), Account.peek(null));
// expect: true,false,false,false undefined

let failures = 0;
for (let i = 0; i < 100; i++) {
  try { account.deposit.call(new Other(), 1); } catch (error) { failures += error instanceof TypeError; }
  try { Other.peek(account); } catch (error) { failures += error instanceof TypeError; }
}
print(failures);
// expect: 200
