	.file	"containers.cpp"
	.text
	.align 2
	.p2align 4
	.type	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE8_M_eraseEPSt13_Rb_tree_nodeIS8_E.isra.0, @function
_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE8_M_eraseEPSt13_Rb_tree_nodeIS8_E.isra.0:
.LFB3182:
	.cfi_startproc
	pushq	%r15
	.cfi_def_cfa_offset 16
	.cfi_offset 15, -16
	pushq	%r14
	.cfi_def_cfa_offset 24
	.cfi_offset 14, -24
	pushq	%r13
	.cfi_def_cfa_offset 32
	.cfi_offset 13, -32
	pushq	%r12
	.cfi_def_cfa_offset 40
	.cfi_offset 12, -40
	pushq	%rbp
	.cfi_def_cfa_offset 48
	.cfi_offset 6, -48
	pushq	%rbx
	.cfi_def_cfa_offset 56
	.cfi_offset 3, -56
	subq	$40, %rsp
	.cfi_def_cfa_offset 96
	movq	%rdi, 16(%rsp)
	testq	%rdi, %rdi
	je	.L1
.L28:
	movq	16(%rsp), %rax
	movq	24(%rax), %rax
	movq	%rax, (%rsp)
	testq	%rax, %rax
	je	.L3
.L26:
	movq	(%rsp), %rax
	movq	24(%rax), %rax
	movq	%rax, 8(%rsp)
	testq	%rax, %rax
	je	.L4
.L24:
	movq	8(%rsp), %rax
	movq	24(%rax), %r15
	testq	%r15, %r15
	je	.L5
.L22:
	movq	24(%r15), %rbx
	testq	%rbx, %rbx
	je	.L6
.L20:
	movq	24(%rbx), %rbp
	testq	%rbp, %rbp
	je	.L7
.L18:
	movq	24(%rbp), %r12
	testq	%r12, %r12
	je	.L8
.L16:
	movq	24(%r12), %r14
	testq	%r14, %r14
	je	.L9
.L14:
	movq	24(%r14), %r13
	testq	%r13, %r13
	je	.L10
.L12:
	movq	24(%r13), %rdi
	call	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE8_M_eraseEPSt13_Rb_tree_nodeIS8_E.isra.0
	movq	%r13, %rdx
	movq	16(%r13), %r13
	movq	32(%rdx), %rdi
	leaq	48(%rdx), %rcx
	cmpq	%rcx, %rdi
	je	.L11
	movq	48(%rdx), %rax
	movq	%rdx, 24(%rsp)
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
	movq	24(%rsp), %rdx
.L11:
	movl	$72, %esi
	movq	%rdx, %rdi
	call	_ZdlPvm@PLT
	testq	%r13, %r13
	jne	.L12
.L10:
	movq	32(%r14), %rdi
	leaq	48(%r14), %rdx
	movq	16(%r14), %r13
	cmpq	%rdx, %rdi
	je	.L13
	movq	48(%r14), %rax
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
.L13:
	movl	$72, %esi
	movq	%r14, %rdi
	call	_ZdlPvm@PLT
	testq	%r13, %r13
	je	.L9
	movq	%r13, %r14
	jmp	.L14
.L7:
	movq	32(%rbx), %rdi
	leaq	48(%rbx), %rax
	movq	16(%rbx), %rbp
	cmpq	%rax, %rdi
	je	.L19
	movq	48(%rbx), %rax
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
.L19:
	movl	$72, %esi
	movq	%rbx, %rdi
	call	_ZdlPvm@PLT
	testq	%rbp, %rbp
	je	.L6
	movq	%rbp, %rbx
	jmp	.L20
	.p2align 4,,10
	.p2align 3
.L8:
	movq	32(%rbp), %rdi
	leaq	48(%rbp), %rax
	movq	16(%rbp), %r12
	cmpq	%rax, %rdi
	je	.L17
	movq	48(%rbp), %rax
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
.L17:
	movl	$72, %esi
	movq	%rbp, %rdi
	call	_ZdlPvm@PLT
	testq	%r12, %r12
	je	.L7
	movq	%r12, %rbp
	jmp	.L18
.L6:
	movq	32(%r15), %rdi
	leaq	48(%r15), %rax
	movq	16(%r15), %rbx
	cmpq	%rax, %rdi
	je	.L21
	movq	48(%r15), %rax
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
.L21:
	movl	$72, %esi
	movq	%r15, %rdi
	call	_ZdlPvm@PLT
	testq	%rbx, %rbx
	je	.L5
	movq	%rbx, %r15
	jmp	.L22
	.p2align 4,,10
	.p2align 3
.L9:
	movq	32(%r12), %rdi
	leaq	48(%r12), %rax
	movq	16(%r12), %r13
	cmpq	%rax, %rdi
	je	.L15
	movq	48(%r12), %rax
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
.L15:
	movl	$72, %esi
	movq	%r12, %rdi
	call	_ZdlPvm@PLT
	testq	%r13, %r13
	je	.L8
	movq	%r13, %r12
	jmp	.L16
.L5:
	movq	8(%rsp), %rcx
	movq	32(%rcx), %rdi
	leaq	48(%rcx), %rax
	movq	16(%rcx), %rbx
	cmpq	%rax, %rdi
	je	.L23
	movq	48(%rcx), %rax
	leaq	1(%rax), %rsi
	movq	%rax, 24(%rsp)
	call	_ZdlPvm@PLT
.L23:
	movq	8(%rsp), %rdi
	movl	$72, %esi
	call	_ZdlPvm@PLT
	testq	%rbx, %rbx
	je	.L4
	movq	%rbx, 8(%rsp)
	jmp	.L24
.L4:
	movq	(%rsp), %rdx
	movq	32(%rdx), %rdi
	leaq	48(%rdx), %rax
	movq	16(%rdx), %rbx
	cmpq	%rax, %rdi
	je	.L25
	movq	48(%rdx), %rax
	leaq	1(%rax), %rsi
	movq	%rax, 8(%rsp)
	call	_ZdlPvm@PLT
.L25:
	movq	(%rsp), %rdi
	movl	$72, %esi
	call	_ZdlPvm@PLT
	testq	%rbx, %rbx
	je	.L3
	movq	%rbx, (%rsp)
	jmp	.L26
.L1:
	addq	$40, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	ret
.L3:
	.cfi_restore_state
	movq	16(%rsp), %rcx
	movq	32(%rcx), %rdi
	leaq	48(%rcx), %rax
	movq	16(%rcx), %rbx
	cmpq	%rax, %rdi
	je	.L27
	movq	48(%rcx), %rax
	leaq	1(%rax), %rsi
	movq	%rax, (%rsp)
	call	_ZdlPvm@PLT
.L27:
	movq	16(%rsp), %rdi
	movl	$72, %esi
	call	_ZdlPvm@PLT
	testq	%rbx, %rbx
	je	.L1
	movq	%rbx, 16(%rsp)
	jmp	.L28
	.cfi_endproc
.LFE3182:
	.size	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE8_M_eraseEPSt13_Rb_tree_nodeIS8_E.isra.0, .-_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE8_M_eraseEPSt13_Rb_tree_nodeIS8_E.isra.0
	.section	.text._ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE24_M_get_insert_unique_posERS7_,"axG",@progbits,_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE24_M_get_insert_unique_posERS7_,comdat
	.align 2
	.p2align 4
	.weak	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE24_M_get_insert_unique_posERS7_
	.type	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE24_M_get_insert_unique_posERS7_, @function
_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE24_M_get_insert_unique_posERS7_:
.LFB3077:
	.cfi_startproc
	pushq	%r15
	.cfi_def_cfa_offset 16
	.cfi_offset 15, -16
	pushq	%r14
	.cfi_def_cfa_offset 24
	.cfi_offset 14, -24
	pushq	%r13
	.cfi_def_cfa_offset 32
	.cfi_offset 13, -32
	pushq	%r12
	.cfi_def_cfa_offset 40
	.cfi_offset 12, -40
	pushq	%rbp
	.cfi_def_cfa_offset 48
	.cfi_offset 6, -48
	pushq	%rbx
	.cfi_def_cfa_offset 56
	.cfi_offset 3, -56
	subq	$40, %rsp
	.cfi_def_cfa_offset 96
	movq	16(%rdi), %r15
	movq	%rdi, 24(%rsp)
	movq	%rsi, 16(%rsp)
	testq	%r15, %r15
	je	.L94
	movq	16(%rsp), %rax
	movl	$2147483648, %ebp
	movq	(%rax), %rdx
	movq	8(%rax), %r14
	movq	%rdx, 8(%rsp)
	jmp	.L75
	.p2align 4,,10
	.p2align 3
.L73:
	movq	16(%r15), %rax
	movl	$1, %esi
	testq	%rax, %rax
	je	.L95
.L80:
	movq	%rax, %r15
.L75:
	movq	40(%r15), %r12
	movq	32(%r15), %r13
	cmpq	%r12, %r14
	movq	%r12, %rbx
	cmovbe	%r14, %rbx
	testq	%rbx, %rbx
	je	.L70
	movq	8(%rsp), %rdi
	movq	%rbx, %rdx
	movq	%r13, %rsi
	call	memcmp@PLT
	testl	%eax, %eax
	jne	.L71
.L70:
	movq	%r14, %rax
	subq	%r12, %rax
	cmpq	%rbp, %rax
	jge	.L72
	movabsq	$-2147483649, %rcx
	cmpq	%rcx, %rax
	jle	.L73
.L71:
	testl	%eax, %eax
	js	.L73
.L72:
	movq	24(%r15), %rax
	xorl	%esi, %esi
	testq	%rax, %rax
	jne	.L80
.L95:
	movq	%r15, %rbp
	testb	%sil, %sil
	jne	.L69
.L76:
	testq	%rbx, %rbx
	je	.L78
	movq	8(%rsp), %rsi
	movq	%rbx, %rdx
	movq	%r13, %rdi
	call	memcmp@PLT
	testl	%eax, %eax
	je	.L78
.L79:
	xorl	%edx, %edx
	testl	%eax, %eax
	cmovs	%rdx, %r15
	cmovns	%rdx, %rbp
.L77:
	addq	$40, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	movq	%r15, %rax
	popq	%rbx
	.cfi_def_cfa_offset 48
	movq	%rbp, %rdx
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	ret
	.p2align 4,,10
	.p2align 3
.L78:
	.cfi_restore_state
	movq	%r12, %rcx
	subq	%r14, %rcx
	cmpq	$2147483647, %rcx
	jg	.L83
	cmpq	$-2147483648, %rcx
	jl	.L84
	movl	%ecx, %eax
	jmp	.L79
	.p2align 4,,10
	.p2align 3
.L94:
	leaq	8(%rdi), %r15
.L69:
	movq	24(%rsp), %rax
	cmpq	%r15, 24(%rax)
	je	.L82
	movq	%r15, %rdi
	movq	%r15, %rbp
	call	_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base@PLT
	movq	16(%rsp), %rdx
	movq	40(%rax), %r12
	movq	32(%rax), %r13
	movq	%rax, %r15
	movq	8(%rdx), %r14
	movq	(%rdx), %rcx
	movq	%r12, %rbx
	cmpq	%r12, %r14
	movq	%rcx, 8(%rsp)
	cmovbe	%r14, %rbx
	jmp	.L76
	.p2align 4,,10
	.p2align 3
.L82:
	movq	%r15, %rbp
	xorl	%r15d, %r15d
	jmp	.L77
	.p2align 4,,10
	.p2align 3
.L83:
	xorl	%ebp, %ebp
	jmp	.L77
.L84:
	xorl	%r15d, %r15d
	jmp	.L77
	.cfi_endproc
.LFE3077:
	.size	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE24_M_get_insert_unique_posERS7_, .-_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE24_M_get_insert_unique_posERS7_
	.section	.text._ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE29_M_get_insert_hint_unique_posESt23_Rb_tree_const_iteratorIS8_ERS7_,"axG",@progbits,_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE29_M_get_insert_hint_unique_posESt23_Rb_tree_const_iteratorIS8_ERS7_,comdat
	.align 2
	.p2align 4
	.weak	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE29_M_get_insert_hint_unique_posESt23_Rb_tree_const_iteratorIS8_ERS7_
	.type	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE29_M_get_insert_hint_unique_posESt23_Rb_tree_const_iteratorIS8_ERS7_, @function
_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE29_M_get_insert_hint_unique_posESt23_Rb_tree_const_iteratorIS8_ERS7_:
.LFB2984:
	.cfi_startproc
	pushq	%r15
	.cfi_def_cfa_offset 16
	.cfi_offset 15, -16
	leaq	8(%rdi), %rax
	pushq	%r14
	.cfi_def_cfa_offset 24
	.cfi_offset 14, -24
	pushq	%r13
	.cfi_def_cfa_offset 32
	.cfi_offset 13, -32
	pushq	%r12
	.cfi_def_cfa_offset 40
	.cfi_offset 12, -40
	movq	%rdx, %r12
	pushq	%rbp
	.cfi_def_cfa_offset 48
	.cfi_offset 6, -48
	movq	%rdi, %rbp
	pushq	%rbx
	.cfi_def_cfa_offset 56
	.cfi_offset 3, -56
	subq	$24, %rsp
	.cfi_def_cfa_offset 80
	cmpq	%rax, %rsi
	je	.L141
	movq	8(%rdx), %r13
	movq	40(%rsi), %r14
	movq	%rsi, %rbx
	movq	(%rdx), %r15
	movq	32(%rsi), %rcx
	cmpq	%r14, %r13
	movq	%r14, %rdx
	cmovbe	%r13, %rdx
	testq	%rdx, %rdx
	je	.L103
	movq	%rcx, %rsi
	movq	%r15, %rdi
	movq	%rdx, 8(%rsp)
	movq	%rcx, (%rsp)
	call	memcmp@PLT
	movq	(%rsp), %rcx
	movq	8(%rsp), %rdx
	testl	%eax, %eax
	jne	.L139
	movq	%r13, %rax
	subq	%r14, %rax
	cmpq	$2147483647, %rax
	jg	.L108
	cmpq	$-2147483648, %rax
	jl	.L106
	testl	%eax, %eax
.L139:
	js	.L106
.L108:
	movq	%r15, %rsi
	movq	%rcx, %rdi
	call	memcmp@PLT
	testl	%eax, %eax
	jne	.L114
.L107:
	movq	%r14, %rax
	subq	%r13, %rax
	cmpq	$2147483647, %rax
	jg	.L115
	cmpq	$-2147483648, %rax
	jl	.L116
.L114:
	testl	%eax, %eax
	js	.L116
.L115:
	movq	%rbx, %rax
	xorl	%edx, %edx
.L130:
	addq	$24, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	ret
	.p2align 4,,10
	.p2align 3
.L103:
	.cfi_restore_state
	movq	%r13, %rax
	subq	%r14, %rax
	cmpq	$2147483647, %rax
	jg	.L107
	cmpq	$-2147483648, %rax
	jl	.L106
	testl	%eax, %eax
	jns	.L107
.L106:
	movq	%rbx, %rax
	movq	%rbx, %rdx
	cmpq	%rbx, 24(%rbp)
	je	.L130
	movq	%rbx, %rdi
	call	_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base@PLT
	movq	%r13, %rdx
	movq	40(%rax), %r14
	movq	32(%rax), %rdi
	movq	%rax, %rcx
	cmpq	%r13, %r14
	cmovbe	%r14, %rdx
	testq	%rdx, %rdx
	je	.L110
	movq	%r15, %rsi
	movq	%rax, (%rsp)
	call	memcmp@PLT
	movq	(%rsp), %rcx
	testl	%eax, %eax
	jne	.L111
.L110:
	subq	%r13, %r14
	cmpq	$2147483647, %r14
	jg	.L98
	cmpq	$-2147483648, %r14
	jl	.L112
	movl	%r14d, %eax
.L111:
	testl	%eax, %eax
	jns	.L98
.L112:
	xorl	%eax, %eax
	cmpq	$0, 24(%rcx)
	cmovne	%rbx, %rax
	cmove	%rcx, %rbx
	movq	%rbx, %rdx
	jmp	.L130
	.p2align 4,,10
	.p2align 3
.L141:
	cmpq	$0, 40(%rdi)
	je	.L98
	movq	32(%rdi), %rbx
	movq	8(%rdx), %r14
	movq	(%rdx), %rsi
	movq	40(%rbx), %r13
	movq	%r14, %rdx
	movq	32(%rbx), %rdi
	cmpq	%r14, %r13
	cmovbe	%r13, %rdx
	testq	%rdx, %rdx
	je	.L99
	call	memcmp@PLT
	testl	%eax, %eax
	jne	.L100
.L99:
	subq	%r14, %r13
	cmpq	$2147483647, %r13
	jg	.L98
	cmpq	$-2147483648, %r13
	jl	.L140
	movl	%r13d, %eax
.L100:
	testl	%eax, %eax
	jns	.L98
.L140:
	addq	$24, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	movq	%rbx, %rdx
	xorl	%eax, %eax
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	ret
	.p2align 4,,10
	.p2align 3
.L116:
	.cfi_restore_state
	cmpq	%rbx, 32(%rbp)
	je	.L140
	movq	%rbx, %rdi
	call	_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base@PLT
	movq	%r13, %rdx
	movq	40(%rax), %rcx
	movq	32(%rax), %rsi
	movq	%rax, %r14
	cmpq	%r13, %rcx
	cmovbe	%rcx, %rdx
	testq	%rdx, %rdx
	je	.L118
	movq	%r15, %rdi
	movq	%rcx, (%rsp)
	call	memcmp@PLT
	movq	(%rsp), %rcx
	testl	%eax, %eax
	jne	.L119
.L118:
	movq	%r13, %rax
	subq	%rcx, %rax
	cmpq	$2147483647, %rax
	jg	.L98
	cmpq	$-2147483648, %rax
	jl	.L120
.L119:
	testl	%eax, %eax
	js	.L120
.L98:
	addq	$24, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	movq	%r12, %rsi
	movq	%rbp, %rdi
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	jmp	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE24_M_get_insert_unique_posERS7_
	.p2align 4,,10
	.p2align 3
.L120:
	.cfi_restore_state
	xorl	%eax, %eax
	cmpq	$0, 24(%rbx)
	cmovne	%r14, %rbx
	cmovne	%r14, %rax
	movq	%rbx, %rdx
	jmp	.L130
	.cfi_endproc
.LFE2984:
	.size	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE29_M_get_insert_hint_unique_posESt23_Rb_tree_const_iteratorIS8_ERS7_, .-_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE29_M_get_insert_hint_unique_posESt23_Rb_tree_const_iteratorIS8_ERS7_
	.section	.text._ZNSt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEiSt4lessIS5_ESaISt4pairIKS5_iEEEixEOS5_,"axG",@progbits,_ZNSt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEiSt4lessIS5_ESaISt4pairIKS5_iEEEixEOS5_,comdat
	.align 2
	.p2align 4
	.weak	_ZNSt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEiSt4lessIS5_ESaISt4pairIKS5_iEEEixEOS5_
	.type	_ZNSt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEiSt4lessIS5_ESaISt4pairIKS5_iEEEixEOS5_, @function
_ZNSt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEiSt4lessIS5_ESaISt4pairIKS5_iEEEixEOS5_:
.LFB2706:
	.cfi_startproc
	pushq	%r15
	.cfi_def_cfa_offset 16
	.cfi_offset 15, -16
	leaq	8(%rdi), %r15
	pushq	%r14
	.cfi_def_cfa_offset 24
	.cfi_offset 14, -24
	pushq	%r13
	.cfi_def_cfa_offset 32
	.cfi_offset 13, -32
	pushq	%r12
	.cfi_def_cfa_offset 40
	.cfi_offset 12, -40
	pushq	%rbp
	.cfi_def_cfa_offset 48
	.cfi_offset 6, -48
	pushq	%rbx
	.cfi_def_cfa_offset 56
	.cfi_offset 3, -56
	subq	$40, %rsp
	.cfi_def_cfa_offset 96
	movq	16(%rdi), %r14
	movq	%rdi, 16(%rsp)
	movq	%rsi, (%rsp)
	movq	%r15, 8(%rsp)
	testq	%r14, %r14
	je	.L163
	movq	(%rsi), %rbp
	movq	8(%rsi), %r13
	movl	$2147483648, %r12d
	jmp	.L149
	.p2align 4,,10
	.p2align 3
.L147:
	movq	24(%r14), %r14
	testq	%r14, %r14
	je	.L178
.L149:
	movq	40(%r14), %rbx
	movq	%r13, %rdx
	cmpq	%r13, %rbx
	cmovbe	%rbx, %rdx
	testq	%rdx, %rdx
	je	.L144
	movq	32(%r14), %rdi
	movq	%rbp, %rsi
	call	memcmp@PLT
	testl	%eax, %eax
	jne	.L145
.L144:
	movq	%rbx, %rcx
	subq	%r13, %rcx
	cmpq	%r12, %rcx
	jge	.L146
	movabsq	$-2147483649, %rax
	cmpq	%rax, %rcx
	jle	.L147
	movl	%ecx, %eax
.L145:
	testl	%eax, %eax
	js	.L147
.L146:
	movq	%r14, %r15
	movq	16(%r14), %r14
	testq	%r14, %r14
	jne	.L149
.L178:
	cmpq	%r15, 8(%rsp)
	je	.L143
	movq	40(%r15), %r12
	movq	%r13, %rdx
	cmpq	%r13, %r12
	cmovbe	%r12, %rdx
	testq	%rdx, %rdx
	je	.L150
	movq	32(%r15), %rsi
	movq	%rbp, %rdi
	call	memcmp@PLT
	testl	%eax, %eax
	jne	.L151
.L150:
	movq	%r13, %r10
	subq	%r12, %r10
	cmpq	$2147483647, %r10
	jg	.L152
	cmpq	$-2147483648, %r10
	jl	.L143
	movl	%r10d, %eax
.L151:
	testl	%eax, %eax
	js	.L143
.L152:
	addq	$40, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	leaq	64(%r15), %rax
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	ret
	.p2align 4,,10
	.p2align 3
.L163:
	.cfi_restore_state
	movq	8(%rsp), %r15
.L143:
	movl	$72, %edi
	movq	%r15, %rbx
	call	_Znwm@PLT
	movq	(%rsp), %rsi
	leaq	48(%rax), %r12
	movq	%rax, %r15
	leaq	32(%rax), %r8
	movq	%r12, 32(%rax)
	movq	(%rsi), %rax
	leaq	16(%rsi), %rbp
	cmpq	%rbp, %rax
	je	.L179
	movq	(%rsp), %rdi
	movq	%rax, 32(%r15)
	movq	16(%rdi), %rax
	movq	8(%rdi), %r14
	movq	%rax, 48(%r15)
.L155:
	movq	(%rsp), %rax
	movq	%r14, 40(%r15)
	movq	%rbx, %rsi
	movq	%r8, %rdx
	movl	$0, 64(%r15)
	movq	16(%rsp), %rdi
	movq	%rbp, (%rax)
	movq	$0, 8(%rax)
	movb	$0, 16(%rax)
	call	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE29_M_get_insert_hint_unique_posESt23_Rb_tree_const_iteratorIS8_ERS7_
	movq	%rax, %rbp
	movq	%rdx, %rbx
	testq	%rdx, %rdx
	je	.L157
	testq	%rax, %rax
	jne	.L166
	cmpq	%rdx, 8(%rsp)
	jne	.L180
.L166:
	movl	$1, %edi
.L158:
	movq	8(%rsp), %rcx
	movq	%rbx, %rdx
	movq	%r15, %rsi
	call	_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_@PLT
	movq	16(%rsp), %rax
	addq	$1, 40(%rax)
	jmp	.L152
	.p2align 4,,10
	.p2align 3
.L157:
	movq	32(%r15), %rdi
	cmpq	%rdi, %r12
	je	.L162
	movq	48(%r15), %rax
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
.L162:
	movq	%r15, %rdi
	movl	$72, %esi
	movq	%rbp, %r15
	call	_ZdlPvm@PLT
	jmp	.L152
	.p2align 4,,10
	.p2align 3
.L179:
	movq	8(%rsi), %r14
	movq	%r14, %rdx
	addq	$1, %rdx
	je	.L155
	movq	%rbp, %rsi
	movq	%r12, %rdi
	movq	%r8, 24(%rsp)
	call	memcpy@PLT
	movq	24(%rsp), %r8
	jmp	.L155
.L180:
	movq	40(%rdx), %rbp
	movq	%r14, %rdx
	cmpq	%r14, %rbp
	cmovbe	%rbp, %rdx
	testq	%rdx, %rdx
	je	.L159
	movq	32(%r15), %rdi
	movq	32(%rbx), %rsi
	call	memcmp@PLT
	movl	%eax, %edi
	testl	%eax, %eax
	jne	.L160
.L159:
	subq	%rbp, %r14
	xorl	%edi, %edi
	cmpq	$2147483647, %r14
	jg	.L158
	cmpq	$-2147483648, %r14
	jl	.L166
	movl	%r14d, %edi
.L160:
	shrl	$31, %edi
	jmp	.L158
	.cfi_endproc
.LFE2706:
	.size	_ZNSt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEiSt4lessIS5_ESaISt4pairIKS5_iEEEixEOS5_, .-_ZNSt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEiSt4lessIS5_ESaISt4pairIKS5_iEEEixEOS5_
	.section	.rodata.str1.1,"aMS",@progbits,1
.LC1:
	.string	"map::at"
	.section	.text.unlikely,"ax",@progbits
.LCOLDB6:
	.section	.text.startup,"ax",@progbits
.LHOTB6:
	.p2align 4
	.globl	main
	.type	main, @function
main:
.LFB2403:
	.cfi_startproc
	.cfi_personality 0x9b,DW.ref.__gxx_personality_v0
	.cfi_lsda 0x1b,.LLSDA2403
	pushq	%r15
	.cfi_def_cfa_offset 16
	.cfi_offset 15, -16
	pushq	%r14
	.cfi_def_cfa_offset 24
	.cfi_offset 14, -24
	pushq	%r13
	.cfi_def_cfa_offset 32
	.cfi_offset 13, -32
	pushq	%r12
	.cfi_def_cfa_offset 40
	.cfi_offset 12, -40
	pushq	%rbp
	.cfi_def_cfa_offset 48
	.cfi_offset 6, -48
	movl	$2147483648, %ebp
	pushq	%rbx
	.cfi_def_cfa_offset 56
	.cfi_offset 3, -56
	subq	$584, %rsp
	.cfi_def_cfa_offset 640
	movq	.LC3(%rip), %xmm2
	leaq	152(%rsp), %rax
	movl	$0, 152(%rsp)
	movhps	.LC4(%rip), %xmm2
	movq	%rax, 64(%rsp)
	movq	$0, 160(%rsp)
	movq	%rax, 168(%rsp)
	movq	%rax, 176(%rsp)
	movq	$0, 184(%rsp)
	movl	$0, 12(%rsp)
	movaps	%xmm2, 80(%rsp)
	call	clock@PLT
	cmpq	$499999, %rax
	jg	.L236
	.p2align 4,,10
	.p2align 3
.L207:
	leaq	304(%rsp), %rbx
	leaq	192(%rsp), %r13
	movq	%rbx, %rdi
	movq	%rbx, 48(%rsp)
	call	_ZNSt8ios_baseC2Ev@PLT
	leaq	16+_ZTVSt9basic_iosIcSt11char_traitsIcEE(%rip), %rax
	pxor	%xmm0, %xmm0
	xorl	%esi, %esi
	movq	%rax, 304(%rsp)
	xorl	%eax, %eax
	movw	%ax, 528(%rsp)
	movq	8+_ZTTNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEE(%rip), %rax
	movups	%xmm0, 536(%rsp)
	movups	%xmm0, 552(%rsp)
	movq	-24(%rax), %rdi
	movq	%rax, 192(%rsp)
	movq	%rax, 24(%rsp)
	addq	%r13, %rdi
	movq	16+_ZTTNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEE(%rip), %rax
	movq	$0, 520(%rsp)
	movq	%rax, (%rdi)
	movq	%rax, 32(%rsp)
.LEHB0:
	call	_ZNSt9basic_iosIcSt11char_traitsIcEE4initEPSt15basic_streambufIcS1_E@PLT
.LEHE0:
	leaq	64+_ZTVNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEE(%rip), %rax
	movdqa	80(%rsp), %xmm1
	pxor	%xmm0, %xmm0
	movq	%rax, 304(%rsp)
	leaq	256(%rsp), %rax
	movq	%rax, %rdi
	movq	%rax, 56(%rsp)
	movaps	%xmm1, 192(%rsp)
	movaps	%xmm0, 208(%rsp)
	movaps	%xmm0, 224(%rsp)
	movaps	%xmm0, 240(%rsp)
	call	_ZNSt6localeC1Ev@PLT
	leaq	16+_ZTVNSt7__cxx1115basic_stringbufIcSt11char_traitsIcESaIcEEE(%rip), %rax
	movq	%rbx, %rdi
	movl	$16, 264(%rsp)
	movq	%rax, 200(%rsp)
	leaq	288(%rsp), %rax
	movq	%rax, 40(%rsp)
	movq	%rax, 272(%rsp)
	leaq	200(%rsp), %rax
	movq	%rax, %rsi
	movb	$0, 288(%rsp)
	movq	$0, 280(%rsp)
	movq	%rax, 104(%rsp)
.LEHB1:
	call	_ZNSt9basic_iosIcSt11char_traitsIcEE4initEPSt15basic_streambufIcS1_E@PLT
.LEHE1:
	movl	12(%rsp), %eax
	pxor	%xmm0, %xmm0
	movq	%r13, %rdi
	movq	%rax, %rcx
	imulq	$458129845, %rax, %rax
	shrq	$37, %rax
	imull	$300, %eax, %eax
	subl	%eax, %ecx
	cvtsi2sdl	%ecx, %xmm0
	mulsd	.LC0(%rip), %xmm0
.LEHB2:
	call	_ZNSo9_M_insertIdEERSoT_@PLT
.LEHE2:
	leaq	112(%rsp), %rax
	movb	$0, 128(%rsp)
	movq	%rax, 16(%rsp)
	leaq	128(%rsp), %rax
	movq	%rax, 72(%rsp)
	movq	%rax, 112(%rsp)
	movq	240(%rsp), %rax
	movq	$0, 120(%rsp)
	testq	%rax, %rax
	je	.L188
	movq	224(%rsp), %r8
	testq	%r8, %r8
	je	.L221
	cmpq	%rax, %r8
	jb	.L221
.L189:
	movq	232(%rsp), %rcx
	movq	16(%rsp), %rdi
	xorl	%edx, %edx
	xorl	%esi, %esi
	subq	%rcx, %r8
.LEHB3:
	call	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_replaceEmmPKcm@PLT
	movq	160(%rsp), %r12
	testq	%r12, %r12
	je	.L201
.L192:
	movq	120(%rsp), %r14
	movq	112(%rsp), %rbx
	movq	%r13, 96(%rsp)
	movq	64(%rsp), %r15
	movq	%r14, %r13
	movq	%r12, %r14
	jmp	.L200
	.p2align 4,,10
	.p2align 3
.L198:
	movq	24(%r14), %r14
	testq	%r14, %r14
	je	.L237
.L200:
	movq	40(%r14), %r12
	movq	%r13, %rdx
	movq	32(%r14), %rdi
	cmpq	%r13, %r12
	cmovbe	%r12, %rdx
	testq	%rdx, %rdx
	je	.L195
	movq	%rbx, %rsi
	call	memcmp@PLT
	testl	%eax, %eax
	jne	.L196
.L195:
	subq	%r13, %r12
	cmpq	%rbp, %r12
	jge	.L197
	movabsq	$-2147483649, %rax
	cmpq	%rax, %r12
	jle	.L198
	movl	%r12d, %eax
.L196:
	testl	%eax, %eax
	js	.L198
.L197:
	movq	%r14, %r15
	movq	16(%r14), %r14
	testq	%r14, %r14
	jne	.L200
.L237:
	movq	64(%rsp), %rax
	movq	%r13, %r14
	movq	96(%rsp), %r13
	cmpq	%rax, %r15
	je	.L201
	movq	40(%r15), %r12
	movq	%r14, %rdx
	movq	32(%r15), %rsi
	cmpq	%r14, %r12
	cmovbe	%r12, %rdx
	testq	%rdx, %rdx
	je	.L202
	movq	%rbx, %rdi
	call	memcmp@PLT
	testl	%eax, %eax
	jne	.L203
.L202:
	movq	%r14, %r8
	subq	%r12, %r8
	cmpq	%rbp, %r8
	jge	.L204
	cmpq	$-2147483648, %r8
	jl	.L201
	movl	%r8d, %eax
.L203:
	testl	%eax, %eax
	js	.L201
.L204:
	movq	72(%rsp), %rax
	addl	$1, 64(%r15)
	cmpq	%rax, %rbx
	je	.L211
	movq	128(%rsp), %rax
	movq	%rbx, %rdi
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
.L211:
	leaq	64+_ZTVNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEE(%rip), %rax
	movq	272(%rsp), %rdi
	movq	.LC3(%rip), %xmm0
	movq	%rax, 304(%rsp)
	movq	40(%rsp), %rax
	movhps	.LC5(%rip), %xmm0
	movaps	%xmm0, 192(%rsp)
	cmpq	%rax, %rdi
	je	.L206
	movq	288(%rsp), %rax
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
.L206:
	movq	56(%rsp), %rdi
	leaq	16+_ZTVSt15basic_streambufIcSt11char_traitsIcEE(%rip), %rax
	movq	%rax, 200(%rsp)
	call	_ZNSt6localeD1Ev@PLT
	movq	24(%rsp), %rax
	movq	32(%rsp), %rcx
	movq	48(%rsp), %rdi
	movq	%rax, 192(%rsp)
	movq	-24(%rax), %rax
	movq	%rcx, 192(%rsp,%rax)
	leaq	16+_ZTVSt9basic_iosIcSt11char_traitsIcEE(%rip), %rax
	movq	%rax, 304(%rsp)
	call	_ZNSt8ios_baseD2Ev@PLT
	addl	$1, 12(%rsp)
	call	clock@PLT
	cmpq	$499999, %rax
	jle	.L207
.L236:
	movq	160(%rsp), %rdi
	call	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE8_M_eraseEPSt13_Rb_tree_nodeIS8_E.isra.0
	addq	$584, %rsp
	.cfi_remember_state
	.cfi_def_cfa_offset 56
	xorl	%eax, %eax
	popq	%rbx
	.cfi_def_cfa_offset 48
	popq	%rbp
	.cfi_def_cfa_offset 40
	popq	%r12
	.cfi_def_cfa_offset 32
	popq	%r13
	.cfi_def_cfa_offset 24
	popq	%r14
	.cfi_def_cfa_offset 16
	popq	%r15
	.cfi_def_cfa_offset 8
	ret
	.p2align 4,,10
	.p2align 3
.L221:
	.cfi_restore_state
	movq	%rax, %r8
	jmp	.L189
	.p2align 4,,10
	.p2align 3
.L188:
	movq	16(%rsp), %rdi
	leaq	272(%rsp), %rsi
	call	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_assignERKS4_@PLT
.LEHE3:
	movq	160(%rsp), %r12
	testq	%r12, %r12
	jne	.L192
.L201:
	leaq	.LC1(%rip), %rdi
.LEHB4:
	call	_ZSt20__throw_out_of_rangePKc@PLT
.LEHE4:
.L218:
	movq	%rax, %rbx
	jmp	.L186
.L215:
	movq	%rax, %rbx
	movq	%rdx, %r12
	jmp	.L208
.L214:
	movq	%rax, %rbx
	jmp	.L210
.L220:
	movq	%rax, %rbx
	movq	%rdx, %r12
	jmp	.L208
.L219:
	movq	%rax, %rbx
	jmp	.L184
	.globl	__gxx_personality_v0
	.section	.gcc_except_table,"a",@progbits
	.align 4
.LLSDA2403:
	.byte	0xff
	.byte	0x9b
	.uleb128 .LLSDATT2403-.LLSDATTD2403
.LLSDATTD2403:
	.byte	0x1
	.uleb128 .LLSDACSE2403-.LLSDACSB2403
.LLSDACSB2403:
	.uleb128 .LEHB0-.LFB2403
	.uleb128 .LEHE0-.LEHB0
	.uleb128 .L218-.LFB2403
	.uleb128 0
	.uleb128 .LEHB1-.LFB2403
	.uleb128 .LEHE1-.LEHB1
	.uleb128 .L219-.LFB2403
	.uleb128 0
	.uleb128 .LEHB2-.LFB2403
	.uleb128 .LEHE2-.LEHB2
	.uleb128 .L214-.LFB2403
	.uleb128 0
	.uleb128 .LEHB3-.LFB2403
	.uleb128 .LEHE3-.LEHB3
	.uleb128 .L220-.LFB2403
	.uleb128 0x3
	.uleb128 .LEHB4-.LFB2403
	.uleb128 .LEHE4-.LEHB4
	.uleb128 .L215-.LFB2403
	.uleb128 0x3
.LLSDACSE2403:
	.byte	0
	.byte	0
	.byte	0x1
	.byte	0x7d
	.align 4
	.long	DW.ref._ZTISt12out_of_range-.
.LLSDATT2403:
	.section	.text.startup
	.cfi_endproc
	.section	.text.unlikely
	.cfi_startproc
	.cfi_personality 0x9b,DW.ref.__gxx_personality_v0
	.cfi_lsda 0x1b,.LLSDAC2403
	.type	main.cold, @function
main.cold:
.LFSB2403:
.L208:
	.cfi_def_cfa_offset 640
	.cfi_offset 3, -56
	.cfi_offset 6, -48
	.cfi_offset 12, -40
	.cfi_offset 13, -32
	.cfi_offset 14, -24
	.cfi_offset 15, -16
	movq	16(%rsp), %rdi
	call	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv@PLT
	subq	$1, %r12
	jne	.L210
	movq	%rbx, %rdi
	call	__cxa_begin_catch@PLT
	movq	104(%rsp), %rsi
	movq	16(%rsp), %rdi
.LEHB5:
	call	_ZNKSt7__cxx1115basic_stringbufIcSt11char_traitsIcESaIcEE3strEv@PLT
.LEHE5:
	movq	16(%rsp), %rsi
	leaq	144(%rsp), %rdi
.LEHB6:
	call	_ZNSt3mapINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEiSt4lessIS5_ESaISt4pairIKS5_iEEEixEOS5_
.LEHE6:
	movl	$1, (%rax)
	movq	16(%rsp), %rdi
	call	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv@PLT
	call	__cxa_end_catch@PLT
	movq	8+_ZTTNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEE(%rip), %rax
	movq	%rax, 24(%rsp)
	movq	16+_ZTTNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEE(%rip), %rax
	movq	%rax, 32(%rsp)
	jmp	.L211
.L184:
	leaq	16+_ZTVNSt7__cxx1115basic_stringbufIcSt11char_traitsIcESaIcEEE(%rip), %rax
	movq	272(%rsp), %rdi
	movq	%rax, 200(%rsp)
	movq	40(%rsp), %rax
	cmpq	%rax, %rdi
	je	.L185
	movq	288(%rsp), %rax
	leaq	1(%rax), %rsi
	call	_ZdlPvm@PLT
.L185:
	movq	56(%rsp), %rdi
	leaq	16+_ZTVSt15basic_streambufIcSt11char_traitsIcEE(%rip), %rax
	movq	%rax, 200(%rsp)
	call	_ZNSt6localeD1Ev@PLT
	movq	8+_ZTTNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEE(%rip), %rax
	movq	16+_ZTTNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEE(%rip), %rcx
	movq	%rax, 192(%rsp)
	movq	-24(%rax), %rax
	movq	%rcx, 192(%rsp,%rax)
.L186:
	movq	48(%rsp), %rdi
	leaq	16+_ZTVSt9basic_iosIcSt11char_traitsIcEE(%rip), %rax
	movq	%rax, 304(%rsp)
	call	_ZNSt8ios_baseD2Ev@PLT
.L187:
	movq	160(%rsp), %rdi
	call	_ZNSt8_Rb_treeINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESt4pairIKS5_iESt10_Select1stIS8_ESt4lessIS5_ESaIS8_EE8_M_eraseEPSt13_Rb_tree_nodeIS8_E.isra.0
	movq	%rbx, %rdi
.LEHB7:
	call	_Unwind_Resume@PLT
.LEHE7:
.L217:
	movq	16(%rsp), %rdi
	movq	%rax, %rbx
	call	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv@PLT
.L213:
	call	__cxa_end_catch@PLT
.L210:
	movq	%r13, %rdi
	call	_ZNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEED1Ev@PLT
	jmp	.L187
.L216:
	movq	%rax, %rbx
	jmp	.L213
	.cfi_endproc
.LFE2403:
	.section	.gcc_except_table
	.align 4
.LLSDAC2403:
	.byte	0xff
	.byte	0x9b
	.uleb128 .LLSDATTC2403-.LLSDATTDC2403
.LLSDATTDC2403:
	.byte	0x1
	.uleb128 .LLSDACSEC2403-.LLSDACSBC2403
.LLSDACSBC2403:
	.uleb128 .LEHB5-.LCOLDB6
	.uleb128 .LEHE5-.LEHB5
	.uleb128 .L216-.LCOLDB6
	.uleb128 0
	.uleb128 .LEHB6-.LCOLDB6
	.uleb128 .LEHE6-.LEHB6
	.uleb128 .L217-.LCOLDB6
	.uleb128 0
	.uleb128 .LEHB7-.LCOLDB6
	.uleb128 .LEHE7-.LEHB7
	.uleb128 0
	.uleb128 0
.LLSDACSEC2403:
	.byte	0
	.byte	0
	.byte	0x1
	.byte	0x7d
	.align 4
	.long	DW.ref._ZTISt12out_of_range-.
.LLSDATTC2403:
	.section	.text.unlikely
	.section	.text.startup
	.size	main, .-main
	.section	.text.unlikely
	.size	main.cold, .-main.cold
.LCOLDE6:
	.section	.text.startup
.LHOTE6:
	.section	.rodata.cst8,"aM",@progbits,8
	.align 8
.LC0:
	.long	2061584302
	.long	1071099412
	.section	.data.rel.ro,"aw"
	.align 8
.LC3:
	.quad	_ZTVNSt7__cxx1119basic_ostringstreamIcSt11char_traitsIcESaIcEEE+24
	.align 8
.LC4:
	.quad	_ZTVSt15basic_streambufIcSt11char_traitsIcEE+16
	.align 8
.LC5:
	.quad	_ZTVNSt7__cxx1115basic_stringbufIcSt11char_traitsIcESaIcEEE+16
	.hidden	DW.ref._ZTISt12out_of_range
	.weak	DW.ref._ZTISt12out_of_range
	.section	.data.rel.local.DW.ref._ZTISt12out_of_range,"awG",@progbits,DW.ref._ZTISt12out_of_range,comdat
	.align 8
	.type	DW.ref._ZTISt12out_of_range, @object
	.size	DW.ref._ZTISt12out_of_range, 8
DW.ref._ZTISt12out_of_range:
	.quad	_ZTISt12out_of_range
	.hidden	DW.ref.__gxx_personality_v0
	.weak	DW.ref.__gxx_personality_v0
	.section	.data.rel.local.DW.ref.__gxx_personality_v0,"awG",@progbits,DW.ref.__gxx_personality_v0,comdat
	.align 8
	.type	DW.ref.__gxx_personality_v0, @object
	.size	DW.ref.__gxx_personality_v0, 8
DW.ref.__gxx_personality_v0:
	.quad	__gxx_personality_v0
	.ident	"GCC: (Debian 12.2.0-14+deb12u1) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
